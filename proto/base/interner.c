#include "proto/base/interner.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"

#include <stdalign.h>

static bool find(const struct interner *interner, struct bytes text, struct hash_probe *probe,
                 uint32_t *id)
{
    while (hash_index_next(&interner->index, probe, id))
        if (bytes_equal(interner->strings.items[*id], text))
            return true;
    return false;
}

bool interner_find(const struct interner *interner, struct bytes text, uint32_t *id)
{
    struct hash_probe probe = hash_index_probe(&interner->index, hash_bytes(text));
    return find(interner, text, &probe, id);
}

uint32_t interner_add_hashed(struct interner *interner, struct bytes text, uint64_t hash)
{
    struct hash_probe probe = hash_index_probe(&interner->index, hash);
    uint32_t id;
    if (find(interner, text, &probe, &id))
        return id;
    char *copy = arena_alloc_aligned(&interner->arena, text.size + 1, alignof(uint32_t));
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    id = interner_count(interner);
    array_push(&interner->strings, (struct bytes){copy, text.size});
    hash_index_insert(&interner->index, probe, id);
    return id;
}

uint32_t interner_add(struct interner *interner, struct bytes text)
{
    return interner_add_hashed(interner, text, hash_bytes(text));
}

uint32_t interner_add_again(struct interner *interner, uint32_t id)
{
    struct bytes text = interner_get(interner, id);
    array_push(&interner->strings, text);
    return interner_count(interner) - 1;
}

void interner_extend(struct interner *copy, const struct interner *original)
{
    *copy = (struct interner){.index = original->index};
    array_append(&copy->strings, original->strings.items, original->strings.count);
    if (original->index.slots)
        copy->index.slots = memory_copy(original->index.slots, (size_t)original->index.mask + 1,
                                        sizeof(struct hash_slot));
}

uint32_t *interner_sort(struct interner *interner)
{
    size_t count = interner->strings.count;
    struct sort_entry *order = sort_strings(interner->strings.items, count);
    uint32_t *new_ids = memory_alloc(count, sizeof *new_ids);
    struct bytes *sorted = memory_alloc(count, sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        new_ids[order[i].id] = i;
        sorted[i] = interner->strings.items[order[i].id];
    }
    free(order);
    free(interner->strings.items);
    interner->strings.items = sorted;
    interner->strings.capacity = count;
    for (size_t i = 0; count && i <= interner->index.mask; i++) {
        struct hash_slot *slot = &interner->index.slots[i];
        if (slot->id_plus_one)
            slot->id_plus_one = new_ids[slot->id_plus_one - 1] + 1;
    }
    return new_ids;
}

void interner_free(struct interner *interner)
{
    array_free(&interner->strings);
    hash_index_free(&interner->index);
    arena_free(&interner->arena);
}
