// Merged counters and timers in the form that -save-stats writes, with each key once.
#pragma once

#include "coordinator/analysis/compile/stat_totals.h"

void llvm_stats_write(const struct stat_totals *counters, const struct stat_totals *timers,
                      struct buffer *out);
