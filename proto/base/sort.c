#include "proto/base/sort.h"

#include "proto/base/memory.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_ENTRIES = 48 };

struct sort_entry *sort_entries_new(size_t count)
{
    struct sort_entry *entries = memory_alloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct sort_entry){.id = (uint32_t)i};
    return entries;
}

static void sort_by_insertion(struct sort_entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct sort_entry entry = entries[i];
        size_t at = i;
        for (; at && entries[at - 1].key > entry.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_by_digit(const struct sort_entry *from, struct sort_entry *to, size_t count,
                          unsigned shift)
{
    size_t starts[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGIT_VALUES]++;
    for (size_t digit = 0, start = 0; digit < DIGIT_VALUES; digit++) {
        size_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

void sort_by_key(struct sort_entry *entries, size_t count)
{
    if (count <= FEW_ENTRIES) {
        sort_by_insertion(entries, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= entries[i].key ^ entries[0].key;
    struct sort_entry *spare = memory_alloc(count, sizeof *spare);
    bool in_spare = false;
    for (unsigned shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        shift += (unsigned)__builtin_ctzll(varying >> shift);
        sort_by_digit(in_spare ? spare : entries, in_spare ? entries : spare, count, shift);
        in_spare = !in_spare;
    }
    if (in_spare)
        memcpy(entries, spare, count * sizeof *entries);
    free(spare);
}

static int compare_strings(const void *a, const void *b, void *context)
{
    const struct bytes *strings = context;
    const struct sort_entry *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return bytes_compare(strings[left->id], strings[right->id]);
}

struct sort_entry *sort_strings(const struct bytes *strings, size_t count)
{
    struct sort_entry *entries = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < 8; at++)
            entries[i].key =
                entries[i].key << 8 | (at < strings[i].size ? (uint8_t)strings[i].data[at] : 0);
    sort_items(entries, count, sizeof *entries, compare_strings, strings);
    return entries;
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *a, const void *b, void *context), const void *context)
{
    if (count > 1)
        qsort_r(items, count, size, compare, (void *)context);
}
