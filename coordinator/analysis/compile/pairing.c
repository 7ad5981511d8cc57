#include "coordinator/analysis/compile/pairing.h"

#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

void pairing_side_init(struct pairing_side *side, size_t id_count)
{
    *side = (struct pairing_side){.partners = memory_alloc(id_count, sizeof *side->partners)};
    for (size_t i = 0; i < id_count; i++)
        side->partners[i] = UNPAIRED;
}

void pairing_side_free(struct pairing_side *side)
{
    free(side->partners);
    array_free(&side->offered);
}

void pairing_offer(struct pairing_side *side, size_t id, uint64_t key, uint64_t value)
{
    if (side->partners[id] == UNPAIRED)
        array_push(&side->offered, (struct pairing_item){key, value, id});
}

static int compare_items(const void *left, const void *right, void *context)
{
    (void)context;
    const struct pairing_item *a = left, *b = right;
    int order = number_compare(a->key, b->key);
    order = order ? order : number_compare(a->value, b->value);
    return order ? order : number_compare(a->id, b->id);
}

static uint64_t distance(const struct pairing_item *a, const struct pairing_item *b)
{
    return number_max(a->value, b->value) - number_min(a->value, b->value);
}

static bool are_near(const struct pairing_item *a, const struct pairing_item *b,
                     struct nearness nearness)
{
    uint64_t allowed = number_max(a->value, b->value) / nearness.divisor;
    return a->key == b->key && distance(a, b) <= number_add(allowed, nearness.absolute);
}

// Taking both lists in order makes as many pairs as can be made.
void pairing_round(struct pairing_side *a, struct pairing_side *b, struct nearness nearness)
{
    sort_items(a->offered.items, a->offered.count, sizeof *a->offered.items, compare_items, NULL);
    sort_items(b->offered.items, b->offered.count, sizeof *b->offered.items, compare_items, NULL);
    for (size_t i = 0, j = 0; i < a->offered.count && j < b->offered.count;) {
        const struct pairing_item *left = &a->offered.items[i], *right = &b->offered.items[j];
        if (are_near(left, right, nearness)) {
            a->partners[left->id] = right->id;
            b->partners[right->id] = left->id;
            i++, j++;
        } else if (compare_items(left, right, NULL) < 0) {
            i++;
        } else {
            j++;
        }
    }
    a->offered.count = b->offered.count = 0;
}

struct bytes compile_stem(struct bytes path)
{
    struct bytes name = path_name(path);
    const char *dot = bytes_find(name, BYTES("."));
    return dot ? bytes_between(path.data, dot) : path;
}
