// From spilled segments to partitions, in three stages on the workers:
//
//     survey   samples the segments, and lists their topics and source files
//     split    cuts each segment into a piece for each partition that it has rows of
//     merge    the first task of each partition, which puts its pieces together (board.h)
#pragma once

#include "coordinator/merge/blocks.h"
#include "coordinator/merge/board.h"
#include "coordinator/merge/table_set.h"

// Call it before the tables are finished. It leaves them the remarks' topics and sources, and no
// rows. False, after a failure or because they are few, if all remarks are in the tables
// after all.
bool spread_survey(struct table_set *merged, const struct reduce_farm *farm, unsigned threads,
                   struct blocks *blocks);

// Call it after they are finished.
struct board *spread_split(const struct table_set *merged, const struct reduce_farm *farm,
                           const struct blocks *blocks);

// Instead of both, for several builds that are to be cut at the same places: an order for each
// partition, whose pieces have their build's number as the key.
struct reduce_order *spread_alike(struct table_set **builds, size_t build_count,
                                  const struct reduce_farm *farm, unsigned threads, size_t *count);

// Sorts the spilled segments, and lists their parcels.
struct parcels spread_list_spilled(const struct spill *spill,
                                   int (*compare)(const void *a, const void *b, void *context));

// An order for each run of the parcels. `origins` has one for each, or is NULL.
struct reduce_order *spread_batch(const struct parcels *parcels, const struct spilled *origins,
                                  const struct reduce_farm *farm, size_t *count);

// The workers' side (spread_tasks.c).
void spread_run_survey(struct reduction *task);
void spread_run_split(struct reduction *task);

// Merges the remarks in a task's inputs that have this port and key. Each is segments for
// cursor_sized.
void spread_merge_pieces(const struct reduction *task, enum port port, uint32_t key,
                         struct table_set *tables);

// Gives a partition's task its remarks, in tables that are otherwise empty. It reads the terms that
// follow the board's. Free both whatever happens.
bool spread_load_partition(struct reduction *task, struct table_set *tables, struct blocks *blocks);
