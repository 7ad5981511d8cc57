#include "proto/model/profile/instr_set.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

void instr_set_add_kind(struct instr_set *set, uint32_t flags, uint32_t position)
{
    for (size_t i = 0; i < set->kinds.count; i++) {
        struct instr_kind *kind = &set->kinds.items[i];
        if (!((kind->flags ^ flags) & INSTR_KIND_FLAGS)) {
            kind->flags |= flags & INSTR_KEPT_FLAGS;
            kind->first_position = (uint32_t)number_min(kind->first_position, position);
            return;
        }
    }
    array_push(&set->kinds, (struct instr_kind){flags & INSTR_KEPT_FLAGS, position});
}

static inline int compare_places(const struct instr_value *a, const struct instr_value *b)
{
    return a->site != b->site ? number_compare(a->site, b->site)
                              : number_compare(a->value, b->value);
}

static inline int compare_values(const void *a, const void *b, void *context)
{
    (void)context;
    const struct instr_value *left = a, *right = b;
    int order = compare_places(left, right);
    return order ? order : number_compare(right->count, left->count);
}

// Values come site by site, and a site has few, which suits insertion.
static void sort_values(struct instr_values *values)
{
    struct instr_value *items = values->items;
    for (size_t i = 1; i < values->count; i++) {
        struct instr_value moved = items[i];
        size_t at = i;
        for (; at && compare_values(&items[at - 1], &moved, NULL) > 0; at--)
            items[at] = items[at - 1];
        items[at] = moved;
        if (i - at > INSTR_MAX_SITE_VALUES) {
            sort_items(items, values->count, sizeof *items, compare_values, NULL);
            return;
        }
    }
}

static void copy_values(struct instr_values *copy, const struct instr_value *values, size_t count,
                        uint64_t weight)
{
    copy->count = count;
    if (count)
        array_reserve(copy, count);
    for (size_t i = 0; i < count; i++) {
        copy->items[i] = values[i];
        copy->items[i].count = number_multiply(values[i].count, weight);
    }
}

void instr_values_add(struct instr_set *set, struct instr_values *sum,
                      const struct instr_value *values, size_t count, uint64_t weight)
{
    sort_values(sum);
    if (!count)
        return;
    copy_values(&set->sorted, values, count, weight);
    sort_values(&set->sorted);
    values = set->sorted.items;
    struct instr_value *merged = array_reserve(&set->merged, sum->count + count);
    size_t size = 0;
    for (size_t held = 0, added = 0; held < sum->count || added < count; size++) {
        int order = held == sum->count ? 1
                    : added == count   ? -1
                                       : compare_places(&sum->items[held], &values[added]);
        merged[size] = order > 0 ? values[added++] : sum->items[held++];
        if (!order)
            merged[size].count = number_add(merged[size].count, values[added++].count);
    }
    copy_values(sum, merged, size, 1);
}

void instr_record_add_counters(struct instr_record *sum, const uint64_t *counters, uint64_t weight)
{
    uint64_t *sums = sum->counters;
    if (sum->shape.is_mark) {
        for (size_t i = 0; i < sum->shape.counter_count; i++)
            sums[i] = number_max(sums[i], counters[i]);
        return;
    }
    size_t count = sum->shape.counter_count;
    for (size_t i = 0; weight == 1 && i < count; i++)
        sums[i] = number_min(number_add(sums[i], counters[i]), INSTR_MAX_COUNT);
    for (size_t i = 0; weight != 1 && i < count; i++)
        sums[i] =
            number_min(number_add(sums[i], number_multiply(counters[i], weight)), INSTR_MAX_COUNT);
}

struct instr_record instr_record_copy(const struct instr_record *record, uint64_t weight,
                                      struct arena *arena)
{
    struct instr_record copy = *record;
    copy.counters = arena_alloc(arena, record->shape.counter_count, sizeof *copy.counters);
    instr_record_add_counters(&copy, record->counters, weight);
    copy.bitmap = arena_alloc(arena, record->shape.bitmap_size, 1);
    for (size_t i = 0; i < record->shape.bitmap_size; i++)
        copy.bitmap[i] = record->bitmap[i];
    copy.values = (struct instr_values){0};
    copy_values(&copy.values, record->values.items, record->values.count, weight);
    return copy;
}

static void add_record(struct instr_set *set, struct instr_record *sum,
                       const struct instr_record *record, uint64_t weight)
{
    sum->arrival = number_min(sum->arrival, record->arrival);
    instr_record_add_counters(sum, record->counters, weight);
    for (size_t i = 0; i < record->shape.bitmap_size; i++)
        sum->bitmap[i] |= record->bitmap[i];
    if (sum->values.count || record->values.count)
        instr_values_add(set, &sum->values, record->values.items, record->values.count, weight);
}

static bool same_function(const struct instr_record *a, const struct instr_record *b)
{
    return a->name == b->name && a->hash == b->hash &&
           !memcmp(&a->shape, &b->shape, sizeof a->shape);
}

// For a new function it gives the count of records, and the caller must add it.
static uint32_t place_of(struct instr_set *set, const struct instr_record *record)
{
    uint32_t id = set->expected;
    if (id < set->records.count && same_function(&set->records.items[id], record))
        return id;
    struct bytes shape = {(const char *)&record->shape, sizeof record->shape};
    uint64_t hash = hash_mix(hash_bytes(shape) + record->name, record->hash);
    struct hash_probe probe = hash_index_probe(&set->index, hash);
    while (hash_index_next(&set->index, &probe, &id))
        if (same_function(&set->records.items[id], record))
            return id;
    hash_index_insert(&set->index, probe, (uint32_t)set->records.count);
    return (uint32_t)set->records.count;
}

void instr_set_add(struct instr_set *set, struct instr_record *record, uint64_t weight)
{
    bool is_mark = record->shape.counter_count && record->counters[0] >= INSTR_MARK_WARM;
    if (record->shape.is_mark != is_mark) // a needless write would stall the comparison
        record->shape.is_mark = is_mark;
    uint32_t id = place_of(set, record);
    set->expected = id + 1;
    if (id < set->records.count)
        add_record(set, &set->records.items[id], record, weight);
    else
        array_push(&set->records, instr_record_copy(record, weight, &set->arena));
}

void instr_set_free(struct instr_set *set)
{
    for (size_t i = 0; i < set->records.count; i++)
        array_free(&set->records.items[i].values);
    profile_names_free(&set->names);
    array_free(&set->kinds);
    array_free(&set->records);
    interner_free(&set->binary_ids);
    instr_traces_free(&set->traces);
    hash_index_free(&set->index);
    array_free(&set->sorted);
    array_free(&set->merged);
    arena_free(&set->arena);
}
