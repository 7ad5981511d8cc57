// Where large builds are compared, and how their functions are cut into shares (share.h).
#pragma once

#include "coordinator/analysis/diff/abridge.h"

struct share_plan {
    const struct reduce_farm *farm;
    size_t count;         // 0 if what is left of the builds can be held whole
    struct parcel starts; // the first stable name of each share but the first
};

// Then the builds' remarks stay in the work folder. `plan` may be NULL.
static inline bool share_plan_cuts(const struct share_plan *plan)
{
    return plan && plan->count;
}

// Before anything is merged into the tables of a large build, and before they are finished. Workers
// then merge what its objects say, if that is much. `plan` may be NULL.
void share_plan_begin_tables(const struct share_plan *plan, struct table_set *merged);
void share_plan_end_tables(const struct share_plan *plan, struct table_set *merged,
                           unsigned threads);

// `elsewhere` says that workers should compare all that is not small.
struct share_plan share_plan_for(const struct abridged *builds, size_t count,
                                 const struct reduce_farm *farm, bool elsewhere);
