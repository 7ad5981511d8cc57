// Gives some of a table's ids new ones, plus one. Pages are made on first use: a plain array would
// cost each use the size of the whole table, and hashing takes twice as long.
#pragma once

#include "proto/base/array.h"
#include "proto/base/number.h"

enum { RENUMBERING_PAGE = 32 };

struct renumbering {
    uint32_t *page_plus_one;
    ARRAY(uint32_t) pages;
};

static inline struct renumbering renumbering_for(size_t count)
{
    return (struct renumbering){.page_plus_one = memory_zeroed(
                                    number_divide_up(count, RENUMBERING_PAGE), sizeof(uint32_t))};
}

// Valid until the next call.
static inline uint32_t *renumbering_at(struct renumbering *map, uint32_t id)
{
    static const uint32_t blank[RENUMBERING_PAGE];
    uint32_t *page = &map->page_plus_one[id / RENUMBERING_PAGE];
    if (!*page) {
        array_append(&map->pages, blank, RENUMBERING_PAGE);
        *page = (uint32_t)(map->pages.count / RENUMBERING_PAGE);
    }
    return &map->pages.items[(size_t)(*page - 1) * RENUMBERING_PAGE + id % RENUMBERING_PAGE];
}

static inline void renumbering_free(struct renumbering *map)
{
    free(map->page_plus_one);
    array_free(&map->pages);
}
