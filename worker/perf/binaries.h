// Finds the file that a recording's addresses belong to, and never takes another build for it.
#pragma once

#include "worker/object/object_file.h"
#include "worker/perf/address_spaces.h"

// Zero all but the first.
struct binary_finder {
    struct job *job;
    bool programs_read;
    struct interner program_ids;
    ARRAY(const char *) programs; // by id in `program_ids`
};

// Says why, through the job, if it gives false for what could be a file. `samples` are those that
// depend on it. `found` is zeroed unless it gives true.
bool binary_find(struct binary_finder *finder, struct mapped_file wanted, uint64_t samples,
                 struct object_file *found);
void binary_finder_free(struct binary_finder *finder);
