// Takes one build's figures from its tables.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/analysis/diff/partners.h"

// Fills in `side`'s readings, totals and presence for every metric. A frame that is the same in
// both builds counts only in the totals.
void readings_take(struct metric_change metrics[METRIC_COUNT], enum side side,
                   const struct dataset *dataset, const struct partners *partners,
                   const struct depot *depot, struct arena *arena);
