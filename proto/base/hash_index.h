// The one hash table: it finds ids by hash, and the caller keeps and compares the keys.
//
//     struct hash_probe probe = hash_index_probe(&index, hash);
//     for (uint32_t id; hash_index_next(&index, &probe, &id);)
//         if (same_key(rows[id], key))
//             return id;
//     hash_index_insert(&index, probe, new_id);
//
// Zero-initialise it. Any number of threads may look up while none inserts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash_slot {
    uint32_t hash;
    uint32_t id_plus_one; // 0 in an empty slot
};

struct hash_index {
    struct hash_slot *slots;
    uint32_t mask, count;
};

struct hash_probe {
    uint32_t hash, at;
};

// Only the low half of the hash is used, which leaves the high half for choosing a partition.
static inline struct hash_probe hash_index_probe(const struct hash_index *index, uint64_t hash)
{
    return (struct hash_probe){(uint32_t)hash, (uint32_t)hash & index->mask};
}

// The next id stored under the probe's hash; false when there is no other.
static inline __attribute__((always_inline)) bool
hash_index_next(const struct hash_index *index, struct hash_probe *probe, uint32_t *id)
{
    if (!index->slots)
        return false;
    for (struct hash_slot slot; (slot = index->slots[probe->at]).id_plus_one;) {
        probe->at = (probe->at + 1) & index->mask;
        if (slot.hash == probe->hash) {
            *id = slot.id_plus_one - 1;
            return true;
        }
    }
    return false;
}

// Starts to fetch the slot that a later probe will look at.
static inline void hash_index_prefetch(const struct hash_index *index, uint64_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

// The first id that a probe would find.
static inline bool hash_index_peek(const struct hash_index *index, uint64_t hash, uint32_t *id)
{
    struct hash_probe probe = hash_index_probe(index, hash);
    return hash_index_next(index, &probe, id);
}

// The index must not have changed since the probe began.
void hash_index_insert(struct hash_index *index, struct hash_probe probe, uint32_t id);

void hash_index_clear(struct hash_index *index); // keeps the memory
void hash_index_free(struct hash_index *index);
