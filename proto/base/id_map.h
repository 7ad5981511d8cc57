// Numbers distinct 64-bit keys from 0, in order of arrival: the interner for integers.
// Zero-initialise it. Any number of threads may look up while none adds.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/hash_index.h"

struct id_map {
    ARRAY(uint64_t) keys; // by id
    struct hash_index index;
    uint64_t all_bits; // of every key that it has held
};

// A new key's id is the count of keys before the call.
uint32_t id_map_add(struct id_map *map, uint64_t key);

bool id_map_find(const struct id_map *map, uint64_t key, uint32_t *id);
void id_map_prefetch(const struct id_map *map, uint64_t key); // for a later look-up

// Gives each key the id `new_ids[its old one]`.
void id_map_renumber(struct id_map *map, const uint32_t *new_ids);

// For keys that are hashes. The second adds to those that the map has.
void id_map_encode(const struct id_map *map, struct buffer *out);
void id_map_decode(struct id_map *map, struct cursor *c);

void id_map_clear(struct id_map *map); // keeps the memory

// For a map that is emptied often: takes time in proportion to its keys, not to its memory.
void id_map_reset(struct id_map *map);

void id_map_free(struct id_map *map);
