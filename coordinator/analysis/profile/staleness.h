// How much of a build's sample profiles no longer fits its objects.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/base/arena.h"
#include "proto/base/array.h"

enum stale_reason {
    STALE_GONE,    // no object defines the function
    STALE_CHANGED, // its probe checksum is not the objects'
};

struct stale_function {
    struct bytes name; // or its GUID in decimal; borrowed from the dataset or from `arena`
    enum stale_reason reason;
    uint64_t samples; // with those of all that was inlined into it, which the compiler loses too
};

// Zero-initialise it.
struct staleness {
    bool known;                    // false unless there are both a sample profile and objects
    uint64_t total, gone, changed; // samples
    ARRAY(struct stale_function) functions; // the most samples first
    struct arena arena;
};

// Of the sample profile of one kind, or with staleness_build of all kinds together.
void staleness_of_kind(struct staleness *staleness, const struct dataset *dataset, uint32_t kind);
void staleness_build(struct staleness *staleness, const struct dataset *dataset);
void staleness_free(struct staleness *staleness);

// The stale share in hundredths of a percent, rounded down; 0 if there are no samples.
uint64_t staleness_share(const struct staleness *staleness);
