// Tells real changes in compile time from the scatter between equal builds.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"

// Given a shift for each file that both builds compiled, adds those that stand clear of the noise
// and sets the judged totals. Returns the least factor that counted, in hundredths.
uint64_t time_noise_remove(struct metric_change *times, const struct shift *files, size_t count);
