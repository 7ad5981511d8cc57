// Some rows, slices, strings or files. Zero-initialise it.
#pragma once

#include "proto/base/array.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

struct id_list {
    ARRAY(uint32_t) ids;
};

static inline int id_list_compare(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Ascending, and each once.
static inline void id_list_tidy(struct id_list *list)
{
    if (list->ids.count)
        list->ids.count =
            sort_unique(list->ids.items, list->ids.count, sizeof(uint32_t), id_list_compare);
}
