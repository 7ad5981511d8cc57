// The spellings under which a sample profile's functions may be found in another table, so that
// nothing else of that need be kept.
#pragma once

#include "proto/model/profile/profile_names.h"

struct sought_names {
    const struct profile_names *names;
    struct id_map stems; // the GUIDs of their shorter spellings
};

struct sought_names sought_names_of(const struct profile_names *names);
bool sought_names_have(const struct sought_names *sought, uint64_t guid);
void sought_names_free(struct sought_names *sought);
