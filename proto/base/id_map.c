#include "proto/base/id_map.h"

#include "proto/base/hash.h"

// No two keys of 32 bits have the same hash.
static inline uint32_t hash_of(uint64_t key)
{
    uint32_t hash = (uint32_t)key ^ (key >> 32 ? (uint32_t)hash_mix(0, key >> 32) : 0);
    hash *= UINT32_C(0x9E3779B1);
    hash = (hash ^ hash >> 15) * UINT32_C(0x85EBCA77);
    return hash ^ hash >> 16;
}

static inline bool find(const struct id_map *map, uint64_t key, struct hash_probe *probe,
                        uint32_t *id)
{
    *probe = hash_index_probe(&map->index, hash_of(key));
    while (hash_index_next(&map->index, probe, id))
        if ((key | map->all_bits) <= UINT32_MAX || map->keys.items[*id] == key)
            return true;
    return false;
}

bool id_map_find(const struct id_map *map, uint64_t key, uint32_t *id)
{
    struct hash_probe probe;
    return find(map, key, &probe, id);
}

void id_map_prefetch(const struct id_map *map, uint64_t key)
{
    hash_index_prefetch(&map->index, hash_of(key));
}

uint32_t id_map_add(struct id_map *map, uint64_t key)
{
    struct hash_probe probe;
    uint32_t id;
    if (find(map, key, &probe, &id))
        return id;
    id = (uint32_t)map->keys.count;
    array_push(&map->keys, key);
    map->all_bits |= key;
    hash_index_insert(&map->index, probe, id);
    return id;
}

void id_map_renumber(struct id_map *map, const uint32_t *new_ids)
{
    uint64_t *old = memory_copy(map->keys.items, map->keys.count, sizeof *old);
    for (size_t id = 0; id < map->keys.count; id++)
        map->keys.items[new_ids[id]] = old[id];
    free(old);
    for (size_t at = 0; map->index.slots && at <= map->index.mask; at++)
        if (map->index.slots[at].id_plus_one)
            map->index.slots[at].id_plus_one = new_ids[map->index.slots[at].id_plus_one - 1] + 1;
}

void id_map_encode(const struct id_map *map, struct buffer *out)
{
    buffer_add_uleb(out, map->keys.count);
    for (size_t i = 0; i < map->keys.count; i++)
        buffer_add_little_endian(out, map->keys.items[i], sizeof(uint64_t));
}

void id_map_decode(struct id_map *map, struct cursor *c)
{
    for (size_t left = cursor_count(c, sizeof(uint64_t)); left; left--)
        id_map_add(map, cursor_uint(c, sizeof(uint64_t)));
}

void id_map_clear(struct id_map *map)
{
    map->keys.count = 0;
    hash_index_clear(&map->index);
}

void id_map_reset(struct id_map *map)
{
    if (map->keys.count < map->index.mask / 64)
        hash_index_free(&map->index);
    id_map_clear(map);
}

void id_map_free(struct id_map *map)
{
    array_free(&map->keys);
    hash_index_free(&map->index);
}
