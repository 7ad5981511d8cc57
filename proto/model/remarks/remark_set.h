// Remark rows without repeats. Zero-initialise it.
#pragma once

#include "proto/base/array.h"
#include "proto/base/hash_index.h"
#include "proto/model/remarks/remark.h"

struct remark_set {
    ARRAY(struct remark) rows; // in order of first arrival
    struct hash_index index;
};

// Adds a row, or adds its count and hotness to the row with the same key.
// `hash` is remark_hash(remark).
void remark_set_add(struct remark_set *set, const struct remark *remark, uint64_t hash);

void remark_set_free(struct remark_set *set);
