#include "proto/base/sort.h"

#include "proto/base/array.h"
#include "proto/base/word.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, FEW_ENTRIES = 48 };
enum { KEY_BYTES = 7, FEW_STRINGS = 4 };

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

// Strings that agree in their first `depth` bytes.
struct string_run {
    size_t first, count, depth;
};

struct string_order {
    const struct bytes *strings;
    size_t depth;
};

static int compare_strings(const void *a, const void *b, void *context)
{
    const struct string_order *order = context;
    return bytes_compare(
        bytes_after(order->strings[((const struct sort_entry *)a)->id], order->depth),
        bytes_after(order->strings[((const struct sort_entry *)b)->id], order->depth));
}

// Seven bytes, and then how many of the eight that start there the string has.
static uint64_t key_at(struct bytes text, size_t depth)
{
    size_t left = text.size - depth;
    if (left > KEY_BYTES)
        return (__builtin_bswap64(word_load(text.data + depth)) & ~UINT64_C(0xFF)) |
               (KEY_BYTES + 1);
    uint64_t key = 0;
    for (size_t i = 0; i < KEY_BYTES; i++)
        key = key << 8 | (i < left ? (uint8_t)text.data[depth + i] : 0);
    return key << 8 | left;
}

// Linkage names share long prefixes, which comparing would read over and over.
struct sort_entry *sort_strings(const struct bytes *strings, size_t count)
{
    struct sort_entry *entries = sort_entries_new(count);
    ARRAY(struct string_run) runs = {0};
    array_push(&runs, (struct string_run){0, count, 0});
    while (runs.count) {
        struct string_run run = runs.items[--runs.count];
        struct sort_entry *part = entries + run.first;
        if (run.count <= FEW_STRINGS) {
            sort_items(part, run.count, sizeof *part, compare_strings,
                       &(struct string_order){strings, run.depth});
            continue;
        }
        for (size_t i = 0; i < run.count; i++)
            part[i].key = key_at(strings[part[i].id], run.depth);
        sort_by_key(part, run.count);
        for (size_t start = 0, end = 0; start < run.count; start = end) {
            while (end < run.count && part[end].key == part[start].key)
                end++;
            if (end - start > 1 && (uint8_t)part[start].key > KEY_BYTES)
                array_push(&runs, (struct string_run){run.first + start, end - start,
                                                      run.depth + KEY_BYTES});
        }
    }
    array_free(&runs);
    return entries;
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *a, const void *b, void *context), const void *context)
{
    if (count > 1)
        qsort_r(items, count, size, compare, (void *)context);
}

size_t sort_unique(void *items, size_t count, size_t size,
                   int (*compare)(const void *a, const void *b, void *context))
{
    sort_items(items, count, size, compare, NULL);
    char *all = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || compare(all + (kept - 1) * size, all + i * size, NULL) != 0)
            memmove(all + kept++ * size, all + i * size, size);
    return kept;
}
