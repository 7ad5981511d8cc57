// What `llvm-profdata show --sample` prints.
#pragma once

#include "proto/model/profile/sample_table.h"

struct sample_listing {
    const char *function; // a name or a context; NULL for all
    bool summary, hot_functions, symbols, json;
    uint64_t most_hot_functions; // 0 for all
};

// False if the function asked for is not in the profile.
bool sample_listing_print(const struct sample_listing *listing, const struct profile_names *names,
                          const struct sample_profile *profile, struct buffer *out);
