// The few remarks of settled functions (abridge.h) that a comparison asks about all the same: which
// files were compiled, where functions start, whether a callee is still there, the totals. Every
// build keeps the same ones, so they show no change. Code that makes the comparison look at
// another remark of a function that has not changed must add it here.
#pragma once

#include "coordinator/analysis/diff/wants.h"
#include "proto/model/remarks/remark_table.h"

// The rows of one function.
struct function_rows {
    uint32_t first, end;
    uint64_t stable_name;
};

// Sets `kept`, by row, for the witnesses among some settled functions. `proven` is what earlier
// calls have found a witness to.
void witnesses_choose(const struct remark_table *table, const struct function_rows *functions,
                      size_t count, const struct wants *wants, struct id_map *proven, bool *kept);
