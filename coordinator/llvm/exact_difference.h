// The set difference of two builds' located remarks, by opt-viewer's key: a moved line counts.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/model/remarks/remark_table.h"

// Sets only[side][row] for the located rows that the other table lacks. The caller frees both.
void exact_difference(const struct remark_table *const tables[SIDE_COUNT], unsigned threads,
                      bool *only[SIDE_COUNT]);

// Of the located rows.
uint64_t exact_difference_hottest(const struct remark_table *table);
