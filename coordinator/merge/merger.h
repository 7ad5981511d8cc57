// Merges tasks' results into the dataset, on threads of its own, while workers read on.
#pragma once

#include "coordinator/merge/table_set.h"

// Borrows `inputs`, whose first_line it fills in.
struct merger *merger_start(struct table_set *merged, const struct input *inputs, size_t count,
                            unsigned threads, uint64_t most_queued);

// Takes over the whole result of the task that read `count` inputs from `first`. Waits if the
// threads are more than `most_queued` bytes behind.
void merger_add(struct merger *merger, size_t first, size_t count, struct buffer result);

// Reports an input that gave no result.
void merger_give_up(struct merger *merger, size_t input, const struct error *why);

// Waits for all results and frees the merger. Returns how many inputs were not ours after all.
size_t merger_finish(struct merger *merger);
