// Counts of remarks.
#pragma once

#include "coordinator/analysis/remarks/selection.h"

struct remark_counts {
    uint64_t read, located; // with every repeat
    uint64_t unique;        // of the located
};

struct remark_counts remark_counts_of(const struct remark_selection *remarks);
