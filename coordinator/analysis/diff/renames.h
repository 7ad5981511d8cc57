// Functions that only one build has by name, but that are the other's under a new one.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/base/arena.h"
#include "proto/base/id_map.h"

struct rename {
    struct bytes names[SIDE_COUNT]; // linkage names
    uint64_t new_key;               // a hash of the new stable name
};

// Zero-initialise it.
struct renames {
    ARRAY(struct rename) rows;
    struct id_map old_keys; // numbers the rows
    struct arena arena;
};

// The new hash for that of an old stable name; any other stays as it is.
uint64_t renames_apply(const struct renames *renames, uint64_t key);

void renames_add(struct renames *renames, const struct bytes names[SIDE_COUNT]);
void renames_free(struct renames *renames);
