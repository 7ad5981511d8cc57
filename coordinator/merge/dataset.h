// Every table of one build, as all stages after the merge see it: finished, and read-only.
#pragma once

#include "coordinator/names/file_names.h"
#include "proto/model/problem_table.h"

struct dataset {
    // Each of the type that its id names; never NULL, but may be empty.
    const void *tables[TABLE_COUNT];
    // Both are NULL until it is enriched.
    const struct file_names *files;
    const struct dataset *as_read;
};
