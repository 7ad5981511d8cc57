// How alike two builds' profiles are, as `llvm-profdata overlap` measures it.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/base/array.h"

struct profile_overlap {
    char kind[64];       // as in report.json
    uint64_t similarity; // in hundredths of a percent: 10000 if the counts are in proportion
};

// One for each kind of profile that both builds have. Zero-initialise it; free it with array_free.
struct profile_overlaps {
    struct profile_overlap *items;
    size_t count, capacity;
};

void profile_overlaps_build(struct profile_overlaps *overlaps, const struct dataset *old_build,
                            const struct dataset *new_build);
