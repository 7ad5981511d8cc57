// Collects what the inputs say of where each function is defined.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/remarks/remark_table.h"

// Fills in the table's homes. The files of its arguments are final; those of its rows are in
// `row_files`. A partition learns all homes of the functions that it names, and the coordinator
// those of the names that may be shared, and of the slowest to compile. False as board_meet
// is.
bool homes_collect(struct remark_table *table, const uint32_t *row_files,
                   const struct dataset *as_read);

static inline bool home_is_definition(const struct remark_home *home)
{
    return home->witness != HOME_OF_MENTION;
}

// The end of the homes that have the name of `first`.
static inline size_t homes_end_of_name(const struct remark_table *table, size_t first)
{
    size_t end = first;
    while (end < table->homes.count &&
           table->homes.items[end].name == table->homes.items[first].name)
        end++;
    return end;
}

// Whether they define it in more than one file.
bool homes_differ(const struct remark_home *homes, size_t count);
