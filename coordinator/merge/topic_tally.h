// Counts a large build's remarks by topic, as remark_merge_tally does for one that is held whole.
#pragma once

#include "coordinator/merge/board.h"
#include "coordinator/merge/table_set.h"

// Merges the first located remark of each topic from the spilled segments, which still keep it. The
// unfinished table then knows in which order the topics were first seen.
void topics_sight(struct table_set *merged, const struct reduce_farm *farm);
void topics_run_sight(struct reduction *task);

// By topic: how many remarks have a place. It holds a meeting, and is NULL if that is false. The
// caller frees it.
uint64_t *topics_count_located(const struct dataset *as_read);
