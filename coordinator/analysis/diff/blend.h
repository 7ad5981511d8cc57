// A dataset that is put together from parts of others.
#pragma once

#include "coordinator/analysis/enrich/enrich.h"

struct blend {
    struct table_set merged;
    struct enriched enriched; // once it is finished
};

// Add to `merged`, from the datasets as they were read, and then finish it.
struct blend *blend_new(void);
void blend_finish(struct blend *blend, unsigned threads);
void blend_free(struct blend *blend); // takes NULL

// Adds the rows of some functions of an enriched table. `wanted` is by string.
void blend_add_remarks(struct blend *blend, const struct remark_table *table, const bool *wanted);
