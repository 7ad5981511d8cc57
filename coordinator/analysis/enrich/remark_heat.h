// Hotness for the remarks of a build that was compiled without a profile.
#pragma once

#include "coordinator/merge/dataset.h"

// Gives every remark HOTNESS_ESTIMATED. Does nothing if any remark has the compiler's own hotness,
// whose scale is another, or if the profile knows none of the remarks' functions.
void remark_heat_estimate(struct dataset *dataset);
