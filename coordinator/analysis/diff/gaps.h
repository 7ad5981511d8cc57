// What a comparison could not cover: inputs that are damaged, or that only one build has.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/analysis/diff/remark_diff.h"
#include "coordinator/sources/sources.h"

enum gap_kind {
    GAP_DAMAGED,
    GAP_MISSING, // it should be there, or nothing shows that it need not be
    // These two leave the comparison whole.
    GAP_DELETED, // a source file that is gone from the new build for good
    GAP_ADDED,   // a source file, or a kind of input, that only the new build has
    GAP_KIND_COUNT
};

const char *gap_kind_name(enum gap_kind kind);

struct gap {
    enum gap_kind kind;
    enum side side;    // the one that lacks something
    struct bytes path; // of the input or source file; empty for a whole kind of input
    const char *message;
    const char *suppressed; // the reason that a suppression gives, or NULL
};

struct gaps {
    ARRAY(struct gap) rows; // by kind
    struct arena arena;
};

// `sources` finds the new build's source files.
void gaps_find(struct gaps *gaps, const struct dataset *const datasets[SIDE_COUNT],
               const struct remark_diff *remarks, const struct metric_diff *metrics,
               struct source_finder *sources);
void gaps_free(struct gaps *gaps);

// Whether it keeps the comparison from being a pass.
static inline bool gap_is_open(const struct gap *gap)
{
    return gap->kind <= GAP_MISSING && !gap->suppressed;
}
