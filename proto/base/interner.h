// Numbers distinct byte strings from 0, in order of arrival, and keeps a copy of each.
// Zero-initialise it. Any number of threads may look up while none adds.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/base/hash_index.h"

struct interner {
    ARRAY(struct bytes) strings; // each is followed by a NUL, never moves, and is 4-byte aligned
    struct hash_index index;
    struct arena arena;
};

uint32_t interner_add(struct interner *interner, struct bytes text);

// For a caller that already has hash_bytes(text).
uint32_t interner_add_hashed(struct interner *interner, struct bytes text, uint64_t hash);

bool interner_find(const struct interner *interner, struct bytes text, uint32_t *id);

static inline uint32_t interner_count(const struct interner *interner)
{
    return (uint32_t)interner->strings.count;
}

static inline struct bytes interner_get(const struct interner *interner, uint32_t id)
{
    return interner->strings.items[id];
}

// A new id for a text that it has. Looking the text up still gives the first.
uint32_t interner_add_again(struct interner *interner, uint32_t id);

// Starts `copy` with the strings of `original`, under the same ids. It borrows their text.
void interner_extend(struct interner *copy, const struct interner *original);

// Renumbers the strings in bytewise order, which does not depend on their arrival.
// Returns each old id's new one; the caller frees it.
uint32_t *interner_sort(struct interner *interner);

// Leaves the interner empty and usable.
void interner_free(struct interner *interner);
