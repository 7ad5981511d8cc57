// What `llvm-profdata overlap` prints.
#pragma once

#include "coordinator/analysis/profile/instr_overlap.h"
#include "coordinator/analysis/profile/sample_overlap.h"

// A function is listed if any of the last three picks it.
struct overlap_listing {
    const char *paths[SIDE_COUNT];
    bool context_sensitive;
    const char *function;       // a part of its name, or NULL
    uint64_t value_cutoff;      // the least that its largest count may be
    uint64_t similarity_cutoff; // in millionths: more than its similarity
};

void overlap_list_samples(const struct overlap_listing *listing,
                          const struct sample_side sides[SIDE_COUNT], struct buffer *out);
void overlap_list_records(const struct overlap_listing *listing,
                          const struct instr_side sides[SIDE_COUNT], struct buffer *out);
