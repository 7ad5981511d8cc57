// What `llvm-profdata show` prints of an instrumentation profile.
#pragma once

#include "coordinator/analysis/profile/count_summary.h"

struct instr_listing {
    const char *function; // a part of the names to list, or NULL
    bool all_functions, counts, summary, binary_ids, context_sensitive, covered, only_below;
    bool values[VALUE_KIND_COUNT];
    bool as_text, traces, shows_version;
    uint64_t top, cutoff, version;
    struct count_cutoff *cutoffs; // in place of the usual ones, by rising share; or NULL
    size_t cutoff_count;
};

void instr_listing_print(const struct instr_listing *listing, const struct instr_set *set,
                         const struct instr_profile *profile, struct buffer *out);
