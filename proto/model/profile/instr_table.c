#include "proto/model/profile/instr_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/sharding.h"

enum { NAMES_PER_SEGMENT = 4096 }; // about, or twice as many

// With their share of the arrays' spare room, and of the hash tables.
enum { WEIGHT_OF_NAME = 96, WEIGHT_OF_RECORD = 192 };

const char *instr_kind_name(uint32_t flags, struct arena *arena)
{
    return arena_printf(arena, "%s%s%s%s%s", flags & INSTR_IR ? "ir" : "front-end",
                        flags & INSTR_ENTRY_FIRST ? "-entry-first" : "",
                        flags & INSTR_LOOP_ENTRIES ? "-loop-entries" : "",
                        flags & INSTR_ENTRIES_ONLY ? "-entries-only" : "",
                        flags & INSTR_BYTE_COVERAGE ? "-coverage" : "");
}

uint64_t instr_record_total(const struct instr_record *record)
{
    uint64_t total = 0;
    for (size_t i = 0; !record->shape.is_mark && i < record->shape.counter_count; i++)
        total = number_add(total, record->counters[i]);
    return total;
}

uint64_t instr_record_peak(const struct instr_record *record)
{
    uint64_t peak = 0;
    for (size_t i = 0; !record->shape.is_mark && i < record->shape.counter_count; i++)
        peak = number_max(peak, record->counters[i]);
    return peak;
}

const struct instr_record **instr_records_as_read(const struct instr_profile *profile)
{
    size_t count = profile->records.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = profile->records.items[i].arrival;
    sort_by_key(order, count);
    const struct instr_record **records = memory_alloc(count, sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = &profile->records.items[order[i].id];
    free(order);
    return records;
}

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct instr_table));
}

static void destroy(void *self)
{
    struct instr_table *table = self;
    for (size_t i = 0; i < table->profiles.count; i++) {
        struct instr_profile *profile = &table->profiles.items[i];
        for (size_t r = 0; r < profile->records.count; r++)
            array_free(&profile->records.items[r].values);
        array_free(&profile->records);
        array_free(&profile->conflicts);
    }
    array_free(&table->profiles);
    instr_set_free(&table->set);
    profile_inputs_free(&table->inputs);
    free(table->names_by_segment);
    free(table->records_by_segment);
    pile_free(&table->stored);
    shelf_free(&table->shelf);
    free(table);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    struct instr_table *table = self;
    for (size_t i = 0; i < origin->input_count; i++)
        profile_inputs_add(&table->inputs, &origin->inputs[i]);
    const struct instr_set *set = &table->set;
    size_t name = set->names.texts.count, at = set->records.count;
    bool ok = instr_set_merge(&table->set, segment, origin, err);
    for (; name < set->names.texts.count; name++)
        table->weight += WEIGHT_OF_NAME + set->names.texts.items[name].size;
    for (; at < set->records.count; at++)
        table->weight += WEIGHT_OF_RECORD +
                         set->records.items[at].shape.counter_count * sizeof(uint64_t) +
                         set->records.items[at].values.capacity * sizeof(struct instr_value);
    return ok;
}

static int compare_functions(const struct instr_record *a, const struct instr_record *b)
{
    if (a->shape.flags != b->shape.flags)
        return number_compare(a->shape.flags, b->shape.flags);
    return a->name != b->name ? number_compare(a->name, b->name) : number_compare(a->hash, b->hash);
}

static int compare_records(const void *a, const void *b, void *context)
{
    (void)context;
    const struct instr_record *left = a, *right = b;
    int order = compare_functions(left, right);
    return order ? order : number_compare(left->arrival, right->arrival);
}

static int compare_kinds(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(((const struct instr_kind *)a)->flags & INSTR_KIND_FLAGS,
                          ((const struct instr_kind *)b)->flags & INSTR_KIND_FLAGS);
}

static int compare_by_frequency(const void *a, const void *b, void *context)
{
    (void)context;
    const struct instr_value *left = a, *right = b;
    if (left->site != right->site)
        return number_compare(left->site, right->site);
    return left->count != right->count ? number_compare(right->count, left->count)
                                       : number_compare(left->place, right->place);
}

// Zeros add nothing to a fingerprint, so a sparse file is recognised too.
static struct instr_sources sources_of(const struct profile_names *names,
                                       const struct instr_record *records, size_t count)
{
    struct instr_sources sources = {0};
    for (const struct instr_record *record = records; record < records + count; record++) {
        uint64_t function =
            hash_mix(hash_mix(0, profile_name_guid(names, record->name)), record->hash);
        sources.seen[record->shape.is_indexed] = true;
        for (size_t i = 0; i < record->shape.counter_count; i++)
            if (record->counters[i])
                sources.fingerprints[record->shape.is_indexed] +=
                    hash_mix(hash_mix(function, i), record->counters[i]);
    }
    return sources;
}

enum instr_repetition instr_repetition_of(const struct instr_sources *sources)
{
    if (!sources->seen[0] || !sources->seen[1])
        return INSTR_ONE_SOURCE;
    return sources->fingerprints[0] == sources->fingerprints[1] ? INSTR_REPEATED
                                                                : INSTR_BOTH_COUNTED;
}

static void note_conflict(struct instr_profile *profile, const struct instr_record *record,
                          enum instr_mismatch mismatch)
{
    array_push(&profile->conflicts,
               (struct instr_conflict){record->name, instr_record_position(record), mismatch});
}

// As LLVM does: the counters must agree for anything to be added, then the bitmaps for the rest.
static void add_to_first(struct instr_set *set, struct instr_profile *profile,
                         struct instr_record *first, const struct instr_record *record)
{
    const struct instr_shape *shape = &record->shape;
    if (shape->counter_count != first->shape.counter_count ||
        shape->is_mark != first->shape.is_mark) {
        note_conflict(profile, record, MISMATCH_COUNTERS);
        return;
    }
    instr_record_add_counters(first, record->counters, 1);
    if (shape->bitmap_size != first->shape.bitmap_size) {
        note_conflict(profile, record, MISMATCH_BITMAP);
        return;
    }
    for (size_t i = 0; i < shape->bitmap_size; i++)
        first->bitmap[i] |= record->bitmap[i];
    if (memcmp(shape->site_counts, first->shape.site_counts, sizeof shape->site_counts) != 0)
        note_conflict(profile, record, MISMATCH_VALUE_SITES);
    const struct instr_values *values = &record->values;
    for (size_t start = 0, end = 0; start < values->count; start = end) {
        uint32_t kind = instr_value_kind(&values->items[start]);
        while (end < values->count && instr_value_kind(&values->items[end]) == kind)
            end++;
        if (shape->site_counts[kind] == first->shape.site_counts[kind])
            instr_values_add(set, &first->values, values->items + start, end - start, 1);
    }
}

static void keep_frequent_values(struct instr_values *values)
{
    for (size_t i = 0; i < values->count; i++)
        values->items[i].place = (uint32_t)i;
    sort_items(values->items, values->count, sizeof *values->items, compare_by_frequency, NULL);
    size_t kept = 0;
    for (size_t at = 0; at < values->count;) {
        const struct instr_value *first = &values->items[at];
        size_t count = instr_values_take(values, &at, first->site);
        count = number_min(count, INSTR_MAX_SITE_VALUES);
        memmove(values->items + kept, first, count * sizeof *first);
        kept += count;
    }
    values->count = kept;
}

static void fill_profile(struct instr_set *set, struct instr_profile *profile,
                         const struct instr_record *records, size_t count,
                         const struct instr_profile *of_outline)
{
    profile->sources = sources_of(&set->names, records, count);
    profile->repetition =
        of_outline ? of_outline->repetition : instr_repetition_of(&profile->sources);
    for (const struct instr_record *record = records; record < records + count; record++) {
        if (profile->repetition == INSTR_REPEATED && record->shape.is_indexed)
            continue;
        if (!profile->records.count || compare_functions(array_last(&profile->records), record))
            array_push(&profile->records, instr_record_copy(record, 1, &set->arena));
        else
            add_to_first(set, profile, array_last(&profile->records), record);
    }
    for (size_t i = 0; i < profile->records.count; i++) {
        struct instr_record *record = &profile->records.items[i];
        keep_frequent_values(&record->values);
        profile->record_count++;
        profile->plain_count += !instr_record_is_context_sensitive(record);
        for (size_t c = 0; c < record->shape.counter_count; c++)
            profile->saturated |= record->counters[c] == INSTR_MAX_COUNT;
    }
}

// A snapshot is one input, and keeps only the order among the shapes of each function.
static void forget_positions(struct instr_set *set)
{
    struct instr_record *records = set->records.items;
    for (size_t i = 0; i < set->records.count; i++) {
        bool follows = i && !compare_functions(&records[i - 1], &records[i]);
        records[i].arrival = follows ? records[i - 1].arrival + 1 : 0;
    }
    for (size_t i = 0; i < set->kinds.count; i++)
        set->kinds.items[i].first_position = 0;
}

size_t instr_segments_for(size_t names)
{
    return number_round_down(names / NAMES_PER_SEGMENT);
}

static void plan_segments(struct instr_table *table)
{
    const struct instr_set *set = &table->set;
    size_t names = profile_names_count(&set->names),
           count = table->outline ? 1 : instr_segments_for(names);
    table->segment_count = set->kinds.count ? count : 0;
    table->names_by_segment = sort_entries_new(names);
    table->records_by_segment = sort_entries_new(set->records.count);
    SORT_BY(table->names_by_segment, names, id,
            shard_of(profile_name_guid(&set->names, id), count));
    SORT_BY(table->records_by_segment, set->records.count, id,
            shard_of(profile_name_guid(&set->names, set->records.items[id].name), count));
}

static void finish(void *self, unsigned threads)
{
    (void)threads;
    struct instr_table *table = self;
    if (table->shelf.depot) {
        instr_table_shelve(table);
        return;
    }
    struct instr_set *set = &table->set;
    struct instr_record *records = set->records.items;
    uint32_t *new_ids = profile_names_sort(&set->names);
    for (size_t i = 0; i < set->records.count; i++)
        records[i].name = new_ids[records[i].name];
    free(new_ids);
    free(interner_sort(&set->binary_ids));
    hash_index_free(&set->index);
    sort_items(records, set->records.count, sizeof *records, compare_records, NULL);
    sort_items(set->kinds.items, set->kinds.count, sizeof *set->kinds.items, compare_kinds, NULL);

    for (size_t i = 0, start = 0, end = 0; i < set->kinds.count; i++, start = end) {
        struct instr_kind kind = set->kinds.items[i];
        while (end < set->records.count &&
               records[end].shape.flags == (kind.flags & INSTR_KIND_FLAGS))
            end++;
        struct instr_profile profile = {.flags = kind.flags, .first_position = kind.first_position};
        if (end > start)
            fill_profile(set, &profile, records + start, end - start,
                         table->outline ? &table->outline->profiles.items[i] : NULL);
        array_push(&table->profiles, profile);
    }
    forget_positions(set);
    plan_segments(table);
}

static size_t segment_count(const void *self)
{
    return ((const struct instr_table *)self)->segment_count;
}

// Returns how many.
static size_t narrow_to_segment(const struct sort_entry **entries, size_t count, size_t segment)
{
    size_t first = COUNT_BEFORE(count, i, (*entries)[i].key < segment);
    *entries += first;
    return COUNT_BEFORE(count - first, i, (*entries)[i].key == segment);
}

static void encode(const void *self, size_t segment, struct buffer *out)
{
    const struct instr_table *table = self;
    if (table->shelf.depot) {
        struct shelf_reader reader = {.shelf = &table->shelf};
        struct cursor c = shelf_get(&reader, segment);
        buffer_add(out, cursor_bytes(&c, cursor_left(&c)));
        shelf_reader_free(&reader);
        return;
    }
    struct instr_selection some = {table->names_by_segment, table->records_by_segment,
                                   .with_head = !segment};
    some.name_count =
        narrow_to_segment(&some.names, profile_names_count(&table->set.names), segment);
    some.record_count = narrow_to_segment(&some.records, table->set.records.count, segment);
    instr_set_encode_some(&table->set, some, out);
}

const struct table_type instr_table_type = {
    .name = "instrumentation",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &instr_sharding,
};
