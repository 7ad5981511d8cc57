// From the spilled segments of tables other than the remarks to those tables, in two stages on the
// workers. proto/model/sharding.h says what a table does for it.
//
//     deal    cuts each segment into a piece for each shard that it has rows of
//     shard   merges one shard's pieces
#pragma once

#include "coordinator/merge/reduce.h"
#include "coordinator/merge/table_set.h"

// Call it before the tables are finished, and before the remarks are spread. A failure goes to
// the depot's error.
void shards_merge(struct table_set *merged, const struct reduce_farm *farm, unsigned threads);

// Puts what was merged before the limit was reached with the rest. It takes the remarks too.
void shards_spill_table(struct table_set *merged, enum table_id id, const struct reduce_farm *farm,
                        unsigned threads);

// The workers' side (shard_tasks.c).
void shards_run_deal(struct reduction *task);
void shards_run_merge(struct reduction *task);

// What both sides use.
void spilled_encode_origin(const struct spilled *segment, struct buffer *out);
