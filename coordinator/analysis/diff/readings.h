// Takes one build's figures from its tables.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"

// Fills in `side`'s readings, totals and presence for every metric.
void readings_take(struct metric_change metrics[METRIC_COUNT], enum side side,
                   const struct dataset *dataset, struct arena *arena);
