// Counts of the remarks that the filters chose, over all partitions.
#pragma once

#include "coordinator/analysis/remarks/selection.h"
#include "coordinator/merge/board.h"

enum remark_count {
    REMARKS_READ,    // with every repeat
    REMARKS_LOCATED, // likewise
    REMARKS_UNIQUE,  // of the located
    REMARKS_FILTERED_OUT,
    REMARK_COUNT_COUNT
};

struct remark_counts {
    uint64_t of[REMARK_COUNT_COUNT];
    ARRAY(uint64_t) by_topic; // the unique ones
};

// A meeting lies between these two.
void remark_counts_begin(struct remark_counts *counts, const struct remark_selection *remarks,
                         struct board *board);
void remark_counts_finish(struct remark_counts *counts, const struct board *board);
