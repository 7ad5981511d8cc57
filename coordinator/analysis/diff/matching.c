#include "coordinator/analysis/diff/matching.h"

#include "proto/base/hash.h"

// Longer common endings than this tell no more.
enum { MOST_COMPONENTS = 12 };

struct matching_offers {
    uint32_t counts[SIDE_COUNT], items[SIDE_COUNT];
};

void matching_init(struct matching *matching, size_t old_count, size_t new_count)
{
    *matching = (struct matching){.counts = {old_count, new_count}};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        matching->partners[side] = memory_alloc(matching->counts[side], sizeof(uint32_t));
        for (size_t i = 0; i < matching->counts[side]; i++)
            matching->partners[side][i] = NO_PARTNER;
    }
}

void matching_free(struct matching *matching)
{
    free(matching->partners[OLD]);
    free(matching->partners[NEW]);
    id_map_free(&matching->keys);
    array_free(&matching->offers);
}

void matching_join(struct matching *matching, uint32_t old_item, uint32_t new_item)
{
    matching->partners[OLD][old_item] = new_item;
    matching->partners[NEW][new_item] = old_item;
}

void matching_offer(struct matching *matching, enum side side, size_t item, uint64_t key)
{
    if (!matching_is_single(matching, side, item))
        return;
    uint32_t id = id_map_add(&matching->keys, key);
    if (id == matching->offers.count)
        array_push(&matching->offers, (struct matching_offers){0});
    matching->offers.items[id].counts[side]++;
    matching->offers.items[id].items[side] = (uint32_t)item;
}

void matching_settle(struct matching *matching)
{
    for (size_t i = 0; i < matching->offers.count; i++) {
        const struct matching_offers *offers = &matching->offers.items[i];
        if (offers->counts[OLD] == 1 && offers->counts[NEW] == 1)
            matching_join(matching, offers->items[OLD], offers->items[NEW]);
    }
    matching->offers.count = 0;
    id_map_clear(&matching->keys);
}

uint32_t matching_common_number(const struct matching *matching, enum side side, uint32_t id)
{
    if (side == OLD || id == NO_PARTNER)
        return id;
    uint32_t partner = matching->partners[NEW][id];
    return partner == NO_PARTNER ? (uint32_t)matching->counts[OLD] + id : partner;
}

// The last `count` components; the whole path if `count` is 0 or it has no more.
static struct bytes path_ending(struct bytes path, unsigned count)
{
    for (size_t at = path.size; count && at--;)
        if ((path.data[at] == '/' || path.data[at] == '\\') && !--count)
            return bytes_after(path, at + 1);
    return path;
}

static void pair_endings(struct matching *matching, const struct interner *paths, unsigned count)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (uint32_t id = 0; id < matching->counts[side]; id++)
            if (matching_is_single(matching, side, id))
                matching_offer(matching, side, id,
                               hash_bytes(path_ending(interner_get(&paths[side], id), count)));
    matching_settle(matching);
}

void matching_of_paths(struct matching *matching, const struct interner paths[SIDE_COUNT])
{
    matching_init(matching, interner_count(&paths[OLD]), interner_count(&paths[NEW]));
    pair_endings(matching, paths, 0);
    for (unsigned count = MOST_COMPONENTS; count; count--)
        pair_endings(matching, paths, count);
}
