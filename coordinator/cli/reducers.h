// The reduce tasks that a worker can run, and what a partition's task needs to be told.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/merge/board.h"

extern const struct reducer reducers[]; // up to one without a name

enum partition_goal {
    GOAL_LISTING, // for `query`, which announces its request too
    GOAL_ROWS,    // a snapshot and nothing else
    GOAL_SHEETS,  // from here on, each includes the one before
    GOAL_SNAPSHOT,
    GOAL_SITE,
    GOAL_COUNT
};

// Before the first meeting.
void partitions_brief(struct board *board, const struct filter_settings *filter,
                      const struct findings_settings *findings, enum partition_goal goal);
