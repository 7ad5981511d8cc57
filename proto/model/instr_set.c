#include "proto/model/instr_set.h"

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

static int compare_values(const void *a, const void *b, void *context)
{
    (void)context;
    const struct instr_value *left = a, *right = b;
    return left->site != right->site ? number_compare(left->site, right->site)
                                     : number_compare(left->value, right->value);
}

void instr_values_add(struct instr_values *sum, const struct instr_value *values, size_t count,
                      uint64_t weight, struct instr_values *scratch)
{
    if (!count)
        return;
    array_reserve(scratch, sum->count + count);
    scratch->count = 0;
    for (size_t held = 0, added = 0; held < sum->count || added < count;) {
        struct instr_value next;
        if (added == count ||
            (held < sum->count && compare_values(&sum->items[held], &values[added], NULL) <= 0)) {
            next = sum->items[held++];
        } else {
            next = values[added++];
            next.count = number_multiply(next.count, weight);
        }
        if (scratch->count && !compare_values(array_last(scratch), &next, NULL))
            array_last(scratch)->count = number_add(array_last(scratch)->count, next.count);
        else
            scratch->items[scratch->count++] = next;
    }
    array_reserve(sum, scratch->count);
    sum->count = scratch->count;
    memcpy(sum->items, scratch->items, sum->count * sizeof *sum->items);
}

void instr_record_add_counters(struct instr_record *sum, const uint64_t *counters, uint64_t weight)
{
    uint64_t *sums = sum->counters;
    if (sum->shape.is_mark) {
        for (size_t i = 0; i < sum->shape.counter_count; i++)
            sums[i] = number_max(sums[i], counters[i]);
        return;
    }
    for (size_t i = 0, count = sum->shape.counter_count; i < count; i++)
        sums[i] =
            number_min(number_add(sums[i], number_multiply(counters[i], weight)), INSTR_MAX_COUNT);
}

static struct instr_record *find_or_make(struct instr_set *set, const struct instr_record *like)
{
    struct bytes shape = {(const char *)&like->shape, sizeof like->shape};
    uint64_t hash = hash_mix(hash_bytes(shape) + like->name, like->hash);
    struct hash_probe probe = hash_index_probe(&set->index, hash);
    for (uint32_t id; hash_index_next(&set->index, &probe, &id);) {
        struct instr_record *held = &set->records.items[id];
        if (held->name == like->name && held->hash == like->hash &&
            !memcmp(&held->shape, shape.data, shape.size))
            return held;
    }
    hash_index_insert(&set->index, probe, (uint32_t)set->records.count);
    struct instr_record made = *like;
    made.counters = arena_alloc(&set->arena, like->shape.counter_count, sizeof *made.counters);
    made.bitmap = arena_alloc(&set->arena, like->shape.bitmap_size, 1);
    made.values = (struct instr_values){0};
    array_push(&set->records, made);
    return array_last(&set->records);
}

void instr_set_add(struct instr_set *set, struct instr_record *record, uint64_t weight)
{
    record->shape.is_mark = record->shape.counter_count && record->counters[0] >= INSTR_MARK_WARM;
    struct instr_record *sum = find_or_make(set, record);
    sum->arrival = number_min(sum->arrival, record->arrival);
    instr_record_add_counters(sum, record->counters, weight);
    for (size_t i = 0; i < record->shape.bitmap_size; i++)
        sum->bitmap[i] |= record->bitmap[i];
    struct instr_values *values = &record->values;
    sort_items(values->items, values->count, sizeof *values->items, compare_values, NULL);
    instr_values_add(&sum->values, values->items, values->count, weight, &set->scratch);
}

void instr_set_free(struct instr_set *set)
{
    for (size_t i = 0; i < set->records.count; i++)
        array_free(&set->records.items[i].values);
    profile_names_free(&set->names);
    array_free(&set->kinds);
    array_free(&set->records);
    interner_free(&set->binary_ids);
    hash_index_free(&set->index);
    array_free(&set->scratch);
    arena_free(&set->arena);
}
