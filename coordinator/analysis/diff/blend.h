// A build that is put together from parts of others.
#pragma once

#include "coordinator/analysis/diff/build.h"
#include "coordinator/analysis/diff/shares.h"
#include "coordinator/analysis/enrich/enrich.h"

struct blend {
    const struct share_plan *plan;
    struct table_set merged;
    struct parcels remarks;   // as a build's
    struct enriched enriched; // once it is finished
};

// Add to it, from the datasets as they were read, and then finish it. `plan` is those builds'.
struct blend *blend_new(const struct share_plan *plan);
void blend_finish(struct blend *blend, unsigned threads);
void blend_free(struct blend *blend); // takes NULL

void blend_add_table(struct blend *blend, enum table_id id, const struct build *build);

// Adds the segments among some answers, and where the build's sources are to be sought.
void blend_add_remarks(struct blend *blend, const struct shares *shares,
                       const struct parcels *answers);
void blend_add_sources(struct blend *blend, const struct build *build);

// It has no label and no checkout.
struct build blend_as_build(const struct blend *blend);
