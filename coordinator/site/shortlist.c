#include "coordinator/site/shortlist.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

static int compare_contenders(const void *left, const void *right, void *context)
{
    (void)context;
    const struct contender *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->keys); i++)
        if (a->keys[i] != b->keys[i])
            return number_compare(a->keys[i], b->keys[i]);
    return number_compare(a->row, b->row);
}

static void trim(struct shortlist *list, size_t limit)
{
    sort_items(list->kept.items, list->kept.count, sizeof *list->kept.items, compare_contenders,
               NULL);
    list->kept.count = number_min(list->kept.count, limit);
    list->trimmed = true;
}

void shortlist_offer(struct shortlist *list, size_t limit, const struct contender *contender)
{
    if (list->trimmed && compare_contenders(contender, &list->kept.items[limit - 1], NULL) > 0)
        return;
    array_push(&list->kept, *contender);
    if (list->kept.count == 2 * limit)
        trim(list, limit);
}

void shortlist_finish(struct shortlist *list, size_t limit, struct id_list *winners)
{
    trim(list, limit);
    for (size_t i = 0; i < list->kept.count; i++)
        array_push(&winners->ids, list->kept.items[i].row);
    array_free(&list->kept);
}
