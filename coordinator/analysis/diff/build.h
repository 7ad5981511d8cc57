// One side of a comparison.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/sources/checkout.h"

struct build {
    const char *label; // the path that the user gave
    const struct dataset *dataset;
    struct checkout checkout;

    // These are NULL unless it stands for several nights.
    const struct last_seen *last_seen;
    const struct past_steps *past_steps;
};
