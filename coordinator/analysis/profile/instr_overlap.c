#include "coordinator/analysis/profile/instr_overlap.h"

#include "proto/base/number.h"
#include "proto/model/sharding.h"

#include <math.h>

static struct instr_measures sums_of(const struct instr_record *record)
{
    struct instr_measures sums = {.entries = 1, .of = {(double)instr_record_total(record)}};
    for (size_t i = 0; i < record->values.count; i++) {
        const struct instr_value *value = &record->values.items[i];
        sums.of[MEASURE_FIRST_VALUES + instr_value_kind(value)] += (double)value->count;
    }
    return sums;
}

// With `whole`, adds the shares that `more` has of it.
static void add_measures(struct instr_measures *sum, struct instr_measures more,
                         const struct instr_measures *whole)
{
    sum->entries++;
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (more.of[i] > 0)
            sum->of[i] += whole ? more.of[i] / whole->of[i] : more.of[i];
}

static void add_sums(struct instr_measures *sums, const struct instr_profile *profile,
                     bool context_sensitive)
{
    for (size_t i = 0; i < profile->records.count; i++)
        if (instr_record_is_context_sensitive(&profile->records.items[i]) == context_sensitive)
            add_measures(sums, sums_of(&profile->records.items[i]), NULL);
}

static void add_common(struct instr_match *match, size_t measure, uint64_t base, uint64_t test)
{
    if (base && test)
        match->overlap.of[measure] +=
            fmin((double)base / match->base.of[measure], (double)test / match->test.of[measure]);
}

static void add_common_values(struct instr_match *match, const struct instr_values *base,
                              const struct instr_values *test)
{
    for (size_t t = 0, b = 0; t < test->count;) {
        uint32_t site = test->items[t].site;
        while (b < base->count && base->items[b].site < site)
            b++;
        size_t first_base = b, first_test = t, in_base = instr_values_take(base, &b, site);
        instr_values_take(test, &t, site);
        bool paired[INSTR_MAX_SITE_VALUES] = {false};
        for (const struct instr_value *value = &test->items[first_test]; value < test->items + t;
             value++) {
            size_t i = 0;
            while (i < in_base && (paired[i] || base->items[first_base + i].value != value->value))
                i++;
            if (i == in_base)
                continue;
            paired[i] = true;
            add_common(match, MEASURE_FIRST_VALUES + instr_value_kind(value),
                       base->items[first_base + i].count, value->count);
        }
    }
}

static void add_pair(struct instr_match *match, const struct instr_record *base,
                     const struct instr_record *test)
{
    for (size_t i = 0; i < test->shape.counter_count; i++)
        add_common(match, MEASURE_EDGES, base->counters[i], test->counters[i]);
    add_common_values(match, &base->values, &test->values);
}

// The first record that is not before this name and hash.
static size_t seek(const struct instr_profile *profile, uint32_t name, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = profile->records.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct instr_record *record = &profile->records.items[middle];
        if (record->name != name ? record->name < name : record->hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct instr_record *record_from(const struct instr_profile *profile, uint32_t name,
                                              uint64_t hash)
{
    size_t at = seek(profile, name, hash);
    return at < profile->records.count && profile->records.items[at].name == name
               ? &profile->records.items[at]
               : NULL;
}

static bool fits(const struct instr_record *base, const struct instr_record *test)
{
    return base && base->hash == test->hash && !base->shape.is_mark &&
           base->shape.counter_count == test->shape.counter_count &&
           !memcmp(base->shape.site_counts, test->shape.site_counts,
                   sizeof base->shape.site_counts);
}

static void compare_record(struct instr_overlap *overlap, struct instr_side base, uint64_t guid,
                           const struct instr_record *record)
{
    struct instr_match *whole = &overlap->whole;
    struct instr_measures sums = sums_of(record);
    uint32_t name;
    if (!id_map_find(&base.names->guids, guid, &name) || !record_from(base.profile, name, 0)) {
        add_measures(&whole->only_in_test, sums, &whole->test);
        return;
    }
    const struct instr_record *known = record_from(base.profile, name, record->hash);
    if (sums.of[MEASURE_EDGES] < 1) {
        whole->overlap.entries++;
    } else if (!fits(known, record)) {
        add_measures(&whole->mismatched, sums, &whole->test);
    } else {
        struct instr_match match = {
            .base = sums_of(known), .test = sums, .overlap.entries = record->shape.counter_count};
        add_pair(&match, known, record);
        array_push(&overlap->matches, (struct record_match){record, match});
        add_pair(whole, known, record);
        whole->overlap.entries++;
    }
}

// Those of the test's records whose GUIDs fall to one of the base's parts.
static void compare_records(struct instr_overlap *overlap, struct instr_side base,
                            struct instr_side test, bool context_sensitive, size_t part,
                            size_t part_count)
{
    const struct instr_record **records = instr_records_as_read(test.profile);
    for (size_t i = 0; i < test.profile->records.count; i++) {
        uint64_t guid = profile_name_guid(test.names, records[i]->name);
        if (instr_record_is_context_sensitive(records[i]) == context_sensitive &&
            shard_of(guid, part_count) == part)
            compare_record(overlap, base, guid, records[i]);
    }
    free(records);
}

void instr_overlap_build(struct instr_overlap *overlap, struct instr_side base,
                         struct instr_side test, bool context_sensitive)
{
    *overlap = (struct instr_overlap){0};
    add_sums(&overlap->whole.base, base.profile, context_sensitive);
    add_sums(&overlap->whole.test, test.profile, context_sensitive);
    compare_records(overlap, base, test, context_sensitive, 0, 1);
}

static struct instr_side side_of(struct instr_parts *parts, size_t part, size_t kind)
{
    const struct instr_table *table = instr_parts_get(parts, part);
    return (struct instr_side){&table->set.names, &table->profiles.items[kind]};
}

struct instr_match instr_overlap_of_kinds(const struct instr_table *base_table, size_t base_kind,
                                          const struct instr_table *test_table, size_t test_kind)
{
    bool context_sensitive =
        instr_profile_is_context_sensitive(&test_table->profiles.items[test_kind]);
    struct instr_parts base = {.whole = base_table}, test = {.whole = test_table};
    size_t base_count = instr_part_count(base_table), test_count = instr_part_count(test_table),
           count = number_max(base_count, test_count);
    struct instr_overlap overlap = {0};
    for (size_t i = 0; i < base_count; i++)
        add_sums(&overlap.whole.base, side_of(&base, i, base_kind).profile, context_sensitive);
    for (size_t i = 0; i < test_count; i++)
        add_sums(&overlap.whole.test, side_of(&test, i, test_kind).profile, context_sensitive);
    for (size_t i = 0; i < count; i++, overlap.matches.count = 0)
        compare_records(&overlap, side_of(&base, i * base_count / count, base_kind),
                        side_of(&test, i * test_count / count, test_kind), context_sensitive,
                        i * base_count / count, base_count);
    array_free(&overlap.matches);
    instr_parts_free(&base);
    instr_parts_free(&test);
    return overlap.whole;
}
