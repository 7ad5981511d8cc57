// What `llvm-profdata show` prints of an instrumentation profile.
#pragma once

#include "proto/model/profile/instr_table.h"

struct instr_listing {
    const char *function; // a part of the names to list, or NULL
    bool all_functions, counts, summary, binary_ids, context_sensitive, covered, only_below;
    bool values[VALUE_KIND_COUNT];
    uint64_t top, cutoff;
};

void instr_listing_print(const struct instr_listing *listing, const struct instr_set *set,
                         const struct instr_profile *profile, struct buffer *out);
