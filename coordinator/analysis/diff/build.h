// One side of a comparison.
#pragma once

#include "coordinator/analysis/diff/share_plan.h"
#include "coordinator/sources/checkout.h"

struct build {
    const char *label; // the path that the user gave
    const struct dataset *dataset;
    struct checkout checkout;

    const struct share_plan *plan; // NULL unless the builds are large
    const struct parcels *remarks; // if that cuts them: their segments, and the dataset has no rows

    // These are NULL unless it stands for several nights.
    const struct last_seen *last_seen;
    const struct past_steps *past_steps;
};
