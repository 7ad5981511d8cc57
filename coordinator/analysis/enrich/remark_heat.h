// Hotness for the remarks of a build that was compiled without a profile.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/remarks/remark_table.h"

struct remark_heat {
    // One for each row, which the caller frees. NULL if any remark has the compiler's own hotness,
    // whose scale is another, or if the profile knows none of the remarks' functions.
    uint64_t *estimates;
    uint64_t *out_of_line_samples; // likewise; see struct dataset
    enum profile_fit fit;
};

// False as board_meet is.
bool remark_heat_estimate(struct remark_heat *result, const struct dataset *dataset);
