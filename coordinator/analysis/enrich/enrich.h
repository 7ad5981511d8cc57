// The one stage between merging and analysis. It settles what one table can say about another, and
// changes none: what it gives is a second dataset, which borrows all that it can from the first.
// Snapshots and the stand-ins for LLVM's tools use the first; everything else uses the second.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/profile/sample_table.h"
#include "proto/model/remarks/remark_table.h"

// It must not move.
struct enriched {
    struct dataset dataset;

    // What the dataset has of its own.
    struct remark_table remarks;
    uint64_t *estimates;
    struct problem_table *problems;
    struct sample_table *samples; // NULL unless names had to be recovered
};

// `as_read` must outlive the result.
void enrich(struct enriched *enriched, const struct dataset *as_read, unsigned threads);

// Takes a zeroed one.
void enriched_free(struct enriched *enriched);
