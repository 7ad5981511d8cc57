// Reduce tasks' results in the cache. A task is known by its terms and its parcels' checksums, so
// one whose inputs are last night's is not run again, whatever became of the others.
#pragma once

#include "worker/cache.h"
#include "worker/depot.h"

// Runs the task, or stores what it stored last time. Returns whether it was the latter.
bool reduce_memo_run(const struct reducer *reducer, struct reduction *task,
                     struct worker_depot *depot, struct cache *cache);
