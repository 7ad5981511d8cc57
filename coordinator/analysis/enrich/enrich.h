// The one stage between merging and analysis. It settles which file and function each row is about,
// and what one table can say about another. It changes no table: what it gives is a second dataset,
// which borrows all that it can from the first.
// Snapshots store the first, and the stand-ins for LLVM's tools use it; all else uses the second.
#pragma once

#include "coordinator/analysis/enrich/declarations.h"
#include "coordinator/analysis/enrich/remark_heat.h"
#include "coordinator/merge/table_set.h"
#include "proto/model/compile/trace_table.h"
#include "proto/model/remarks/remark_table.h"

// It must not move.
struct enriched {
    struct dataset dataset;

    // What the dataset has of its own.
    struct file_names files;
    struct remark_table remarks;
    struct trace_table traces;
    struct declarations declarations;
    struct remark_heat heat;
    struct table_set copies; // of the tables that are added to
};

// `as_read` must outlive the result. False as board_meet is.
bool enrich(struct enriched *enriched, const struct dataset *as_read, unsigned threads);

// Takes a zeroed one.
void enriched_free(struct enriched *enriched);
