// The reduce tasks that a worker can run, and what a partition's task needs to be told.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/merge/board.h"

extern const struct reducer reducers[]; // up to one without a name

// The first is a snapshot and nothing else. After the second, each includes the one before.
enum partition_goal { GOAL_ROWS, GOAL_SHEETS, GOAL_SNAPSHOT, GOAL_SITE, GOAL_COUNT };

// Before the first meeting.
void partitions_brief(struct board *board, const struct filter_settings *filter,
                      const struct findings_settings *findings, enum partition_goal goal);
