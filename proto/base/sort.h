// Sorting. Large tables sort ids by integer keys, which is several times faster than comparing.
#pragma once

#include "proto/base/bytes.h"

struct sort_entry {
    uint64_t key;
    uint32_t id;
};

// Entries with the ids 0 to count - 1 and no keys yet. The caller frees them.
struct sort_entry *sort_entries_new(size_t count);

// Ascending and stable, so several keys sort in turn, the least significant first.
// For descending order use ~key.
void sort_by_key(struct sort_entry *entries, size_t count);

// The ids of `strings` in bytewise order. The caller frees them.
struct sort_entry *sort_strings(const struct bytes *strings, size_t count);

// qsort_r that also takes an empty array. Give it a total order: it is not stable.
void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *a, const void *b, void *context), const void *context);

// The same, and drops repeats. Returns how many are left.
size_t sort_unique(void *items, size_t count, size_t size,
                   int (*compare)(const void *a, const void *b, void *context));

// Sorts entries by `key_expression`, in which `id_name` stands for an entry's id.
#define SORT_BY(entries, count, id_name, key_expression) \
    do { \
        for (size_t at_ = 0; at_ < (count); at_++) { \
            uint32_t id_name = (entries)[at_].id; \
            (entries)[at_].key = (key_expression); \
        } \
        sort_by_key(entries, count); \
    } while (0)

// A binary search: how many of `count` sorted items, from the first on, meet `is_before`, in which
// `index_name` stands for an item's index.
#define COUNT_BEFORE(count, index_name, is_before) \
    __extension__({ \
        size_t low_ = 0; \
        for (size_t high_ = (count); low_ < high_;) { \
            size_t index_name = low_ + (high_ - low_) / 2; \
            if (is_before) \
                low_ = (index_name) + 1; \
            else \
                high_ = (index_name); \
        } \
        low_; \
    })

// Two 32-bit keys as one.
static inline uint64_t sort_pair(uint32_t major, uint32_t minor)
{
    return (uint64_t)major << 32 | minor;
}
