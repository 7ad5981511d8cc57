// A growing array of any type. Zero-initialise it; pushing may move the items.
#pragma once

#include "proto/base/memory.h"

#include <stdlib.h>
#include <string.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

static inline void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = needed > doubled ? needed : doubled;
    return memory_resize(items, *capacity, item_size);
}

// Makes room for `total` items in all.
#define array_reserve(array, total) \
    ((array)->items = array_grow((array)->items, &(array)->capacity, total, sizeof *(array)->items))

// The item may be a compound literal, and may read the array's old count.
#define array_push(array, ...) \
    do { \
        __typeof__(*(array)->items) pushed_ = (__VA_ARGS__); \
        array_reserve(array, (array)->count + 1); \
        (array)->items[(array)->count++] = pushed_; \
    } while (0)

#define array_append(array, added_items, added_count) \
    do { \
        size_t added_ = (added_count); \
        array_reserve(array, (array)->count + added_); \
        if (added_) \
            memcpy((array)->items + (array)->count, added_items, added_ * sizeof *(array)->items); \
        (array)->count += added_; \
    } while (0)

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)
