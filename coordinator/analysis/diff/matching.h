// Pairs the items of two builds, one to one, in rounds from the surest evidence to the weakest.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/base/id_map.h"
#include "proto/base/interner.h"

#include <assert.h>

struct matching {
    size_t counts[SIDE_COUNT];
    uint32_t *partners[SIDE_COUNT]; // by item: one of the other side's, or NO_PARTNER

    struct id_map keys; // of the open round
    ARRAY(struct matching_offers) offers;
};

void matching_init(struct matching *matching, size_t old_count, size_t new_count);
void matching_free(struct matching *matching);

static inline bool matching_is_single(const struct matching *matching, enum side side, size_t item)
{
    assert(item < matching->counts[side] && matching->partners[side]);
    return matching->partners[side][item] == NO_PARTNER;
}

void matching_join(struct matching *matching, uint32_t old_item, uint32_t new_item);

// Enters an item in the open round under a key, unless it has a partner.
void matching_offer(struct matching *matching, enum side side, size_t item, uint64_t key);

// Ends the round: a key that exactly one item of each side offered joins the two.
void matching_settle(struct matching *matching);

// A number that partners share: an old item's own, or the old count plus a single new item's own.
// NO_PARTNER stays as it is.
uint32_t matching_common_number(const struct matching *matching, enum side side, uint32_t id);

// Initialises the matching, and joins equal paths, then those with the longest common ending that
// no other path shares. That finds a file again under another checkout root or folder.
void matching_of_paths(struct matching *matching, const struct interner paths[SIDE_COUNT]);
