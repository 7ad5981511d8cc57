// Hotness for the remarks of a build that was compiled without a profile.
#pragma once

#include "coordinator/merge/dataset.h"

// An estimate for each row, which the caller frees. NULL if any remark has the compiler's own
// hotness, whose scale is another, or if the profile knows none of the remarks' functions.
uint64_t *remark_heat_estimate(const struct dataset *dataset);
