#include "proto/model/object/location_table.h"

#include "proto/base/sort.h"
#include "proto/model/object/location_codec.h"
#include "proto/model/object/location_merge.h"
#include "proto/model/object/location_shards.h"

const char *location_bucket_label(size_t bucket)
{
    static const char *const labels[LOCATION_BUCKETS] = {
        "0%",        "(0%,10%)",  "[10%,20%)", "[20%,30%)", "[30%,40%)",  "[40%,50%)",
        "[50%,60%)", "[60%,70%)", "[70%,80%)", "[80%,90%)", "[90%,100%)", "100%"};
    return labels[bucket];
}

static void add_to(uint64_t *sum, uint64_t more)
{
    *sum = number_add(*sum, more);
}

void location_histogram_add(struct location_histogram *sum, const struct location_histogram *more)
{
    for (size_t i = 0; i < LOCATION_BUCKETS; i++) {
        add_to(&sum->buckets[i], more->buckets[i]);
        add_to(&sum->buckets_without_entry_values[i], more->buckets_without_entry_values[i]);
    }
    add_to(&sum->processed, more->processed);
    add_to(&sum->scope_bytes, more->scope_bytes);
    add_to(&sum->covered_bytes, more->covered_bytes);
    add_to(&sum->entry_value_bytes, more->entry_value_bytes);
}

void location_totals_add(struct location_totals *sum, const struct location_totals *more)
{
    for (size_t group = 0; group < LOCATION_GROUP_COUNT; group++)
        location_histogram_add(&sum->groups[group], &more->groups[group]);
    add_to(&sum->source_variables, more->source_variables);
    add_to(&sum->unique_variables, more->unique_variables);
    add_to(&sum->with_location, more->with_location);
    add_to(&sum->code_size, more->code_size);
}

static bool merge(void *opaque, struct bytes segment, const struct origin *origin,
                  struct error *err)
{
    struct location_table *table = opaque;
    struct cursor c = cursor_over(segment, err);
    table->merged_bytes += segment.size;
    uint64_t content = 0;
    if (object_cut_open(&c, origin, &content) == MARK_PIECE)
        return location_merge_piece(table, &c, origin, content);
    struct location_unit unit;
    if (!location_unit_decode(&c, origin, table, &unit))
        return false;
    unit.content = content;
    array_push(&table->units, unit);
    return true;
}

static int compare_units(const void *left, const void *right, void *context)
{
    (void)context;
    const struct location_unit *a = left, *b = right;
    int order = object_source_compare(&a->source, &b->source);
    order = order ? order : number_compare(a->offset, b->offset);
    order = order ? order : COMPARE_ENCODED(a, b, location_head_encode);
    return order ? order : number_compare(location_unit_content(a), location_unit_content(b));
}

static struct location_file sum_file(struct location_table *table, size_t first,
                                     struct object_repeats *repeats)
{
    const struct object_source *source = &table->units.items[first].source;
    struct location_file file = {.path = source->path, .first_unit = first};
    for (size_t i = first; i < table->units.count; i++, file.unit_count++) {
        struct location_unit *unit = &table->units.items[i];
        if (object_source_compare(source, &unit->source))
            break;
        unit->repeat_of = object_repeats_check(repeats, source, unit->identity);
        unit->counted = !unit->repeat_of.size || unit->llvm_compatible;
        file.repeated_units += unit->repeat_of.size != 0;
        if (unit->counted)
            location_totals_add(&file.totals, &unit->totals);
    }
    return file;
}

void location_table_order_units(struct location_table *table)
{
    sort_items(table->units.items, table->units.count, sizeof *table->units.items, compare_units,
               NULL);
    struct object_repeats repeats = {0};
    for (size_t first = 0; first < table->units.count;
         first += array_last(&table->files)->unit_count)
        array_push(&table->files, sum_file(table, first, &repeats));
    object_repeats_free(&repeats);
}

static void list_parts(struct location_table *table)
{
    for (uint32_t i = 0, file = 0; i < table->units.count; i++) {
        const struct location_unit *unit = &table->units.items[i];
        file += i == table->files.items[file].first_unit + table->files.items[file].unit_count;
        if (unit->counted)
            array_push(&table->parts, (struct location_part){.unit = i,
                                                             .file = file,
                                                             .functions = unit->functions,
                                                             .function_count = unit->function_count,
                                                             .sets = unit->sets,
                                                             .set_count = unit->set_count});
    }
}

// Replaces the units' own availability counts by those of their merged sets.
static void settle_sets(struct location_table *table)
{
    for (size_t i = 0; i < table->set_sums.count; i++) {
        const struct set_sums *sums = &table->set_sums.items[i];
        struct location_totals *totals = &table->files.items[sums->file].totals;
        totals->source_variables -=
            number_min(sums->apart.source_variables, totals->source_variables);
        totals->unique_variables -=
            number_min(sums->apart.unique_variables, totals->unique_variables);
    }
    for (size_t i = 0; i < table->set_sums.count; i++) {
        const struct set_sums *sums = &table->set_sums.items[i];
        struct location_totals *totals = &table->files.items[sums->file].totals;
        add_to(&totals->source_variables, sums->merged.source_variables);
        add_to(&totals->unique_variables, sums->merged.unique_variables);
    }
}

static int compare_texts(const void *a, const void *b, void *context)
{
    (void)context;
    return bytes_compare(*(const struct bytes *)a, *(const struct bytes *)b);
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct location_table *table = opaque;
    if (!table->shards) {
        location_table_order_units(table);
        list_parts(table);
        location_merge_parts(table);
    }
    object_shards_finish(table->shards);
    settle_sets(table);
    for (size_t i = 0; i < table->files.count; i++)
        location_totals_add(&table->totals, &table->files.items[i].totals);
    if (table->variable_files.count)
        table->variable_files.count =
            sort_unique(table->variable_files.items, table->variable_files.count,
                        sizeof *table->variable_files.items, compare_texts);
}

static size_t segment_count(const void *opaque)
{
    const struct location_table *table = opaque;
    return table->units.count;
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct location_table *table = opaque;
    if (table->shards)
        object_shards_encode(table->shards, segment, out);
    else
        location_unit_encode(&table->units.items[segment], out);
}

struct location_unit location_table_whole_unit(const struct location_table *table,
                                               const struct location_unit *unit,
                                               struct location_table *scratch)
{
    struct location_unit whole = *unit;
    if (!table->shards)
        return whole;
    struct buffer segment = {0};
    encode(table, (size_t)(unit - table->units.items), &segment);
    struct cursor c = cursor_over(buffer_bytes(&segment), &(struct error){0});
    const struct origin nowhere = {&(struct input){.path = ""}, .input_count = 1};
    if (!location_unit_decode(&c, &nowhere, scratch, &whole))
        whole = *unit;
    buffer_free(&segment);
    return whole;
}

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct location_table));
}

static void destroy(void *opaque)
{
    struct location_table *table = opaque;
    array_free(&table->units);
    array_free(&table->files);
    array_free(&table->functions);
    array_free(&table->variable_files);
    array_free(&table->parts);
    array_free(&table->pieces);
    array_free(&table->set_sums);
    object_shards_free(table->shards);
    interner_free(&table->strings);
    arena_free(&table->arena);
    free(table);
}

const struct table_type location_table_type = {
    .name = "locations",
    .version = 2,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &location_sharding,
};
