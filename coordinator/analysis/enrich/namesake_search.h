// Finds the linkage names that stand for several functions: those that are defined in several
// files.
#pragma once

#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

// Fills in the table's namesakes, and gives each its string. The files of the table's arguments are
// final; those of its rows are in `row_files`.
void namesakes_search(struct remark_table *table, const uint32_t *row_files,
                      const struct function_table *functions);
