// How many bytes an address range shares with the ranges of a scope.
#pragma once

#include "worker/object/dwarf/lists.h"

// Beyond this many ranges, an overlap_index beats trying each.
enum { OVERLAP_FEW_RANGES = 32 };

static inline uint64_t overlap_of_each(const struct address_range *ranges, size_t count,
                                       struct address_range range)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t low = number_max(ranges[i].low, range.low);
        sum += number_max(number_min(ranges[i].high, range.high), low) - low;
    }
    return sum;
}

// Gives the same as overlap_of_each, also for ranges that overlap one another. Release it with
// free().
struct overlap_index *overlap_index_new(const struct address_range *ranges, size_t count);
uint64_t overlap_index_measure(const struct overlap_index *index, struct address_range range);
