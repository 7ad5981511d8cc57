#include "proto/base/hash_index.h"

#include "proto/base/memory.h"

#include <stdlib.h>
#include <string.h>

// Below this many slots, rehashing costs more than room does.
enum { SMALL_INDEX = 16384 };

static void place(struct hash_index *index, uint32_t at, struct hash_slot slot)
{
    while (index->slots[at].id_plus_one)
        at = (at + 1) & index->mask;
    index->slots[at] = slot;
}

static void grow(struct hash_index *index)
{
    struct hash_slot *old = index->slots;
    size_t old_size = old ? (size_t)index->mask + 1 : 0;
    size_t size = !old ? 16 : old_size * (old_size < SMALL_INDEX ? 4 : 2);
    // Cleared by writing: a fresh page that is read first and written later faults twice.
    index->slots = memory_alloc(size, sizeof *index->slots);
    index->mask = (uint32_t)(size - 1);
    memset(index->slots, 0, size * sizeof *index->slots);
    for (size_t i = 0; i < old_size; i++)
        if (old[i].id_plus_one)
            place(index, old[i].hash & index->mask, old[i]);
    free(old);
}

void hash_index_insert(struct hash_index *index, struct hash_probe probe, uint32_t id)
{
    if (!index->slots || index->count > index->mask / 8 * 5) {
        grow(index);
        probe.at = probe.hash & index->mask;
    }
    place(index, probe.at, (struct hash_slot){probe.hash, id + 1});
    index->count++;
}

void hash_index_clear(struct hash_index *index)
{
    if (index->count)
        memset(index->slots, 0, ((size_t)index->mask + 1) * sizeof *index->slots);
    index->count = 0;
}

void hash_index_free(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
