// Takes from a snapshot the remarks that a filter lets through, and reads no partition that its
// guide rules out.
#pragma once

#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/merge/snapshot.h"

// The snapshot must have its index, and be the only input. Its problems are merged too, but no
// other table. The remarks must not be filtered again: they may have lost a path's spelling.
void snapshot_search(struct snapshot *snapshot, const struct remark_filter *filter,
                     struct table_set *merged, unsigned threads);
