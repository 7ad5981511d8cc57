// The reduce tasks that a worker can run, and what a partition's task needs to be told.
#pragma once

#include "coordinator/cli/analyze.h"
#include "coordinator/merge/board.h"

extern const struct reducer reducers[]; // up to one without a name

// Before the first meeting.
void partitions_brief(struct board *board, const struct analyze_settings *settings, bool html);
