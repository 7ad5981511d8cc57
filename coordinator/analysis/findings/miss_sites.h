// Gathers misses into sites, and those into groups.
#pragma once

#include "coordinator/analysis/findings/finders.h"
#include "coordinator/analysis/findings/miss_groups.h"

struct site_rules {
    enum lto_state lto;
    bool of_samples; // hotness is a recording's, which knows lines and not sites
};

// Takes over the misses, which must be all that their sites have.
struct group_list sites_gather(struct miss_list *misses, struct site_rules rules);
