#include "proto/model/object/location_table.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"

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
    struct location_unit unit;
    if (!location_unit_decode(&c, origin, table, &unit))
        return false;
    array_push(&table->units, unit);
    return true;
}

static int compare_units(const void *left, const void *right, void *context)
{
    (void)context;
    const struct location_unit *a = left, *b = right;
    int order = object_source_compare(&a->source, &b->source);
    if (!order)
        order = number_compare(a->offset, b->offset);
    return order ? order : COMPARE_ENCODED(a, b, location_unit_encode);
}

// The variable sets of one file's units, merged by function.
struct merged_sets {
    struct id_map functions, variables;
    ARRAY(struct variable_set) sets;             // by id in `functions`; only the counts are kept
    uint64_t source_variables, unique_variables; // what the units counted, each by itself
};

static void merged_sets_add(struct merged_sets *merged, const struct variable_set *set)
{
    add_to(&merged->source_variables, number_multiply(set->copies, set->variable_count));
    add_to(&merged->unique_variables, set->variable_count);
    uint32_t id = id_map_add(&merged->functions, set->function);
    if (id == merged->sets.count)
        array_push(&merged->sets, (struct variable_set){0});
    size_t known = merged->variables.keys.count;
    for (size_t i = 0; i < set->variable_count; i++)
        id_map_add(&merged->variables, hash_mix(set->function, set->variables[i]));
    merged->sets.items[id].variable_count += merged->variables.keys.count - known;
    add_to(&merged->sets.items[id].copies, set->copies);
}

// Replaces the units' own availability counts by those of the merged sets, which it frees.
static void merged_sets_settle(struct merged_sets *merged, struct location_totals *totals)
{
    totals->source_variables -= number_min(merged->source_variables, totals->source_variables);
    totals->unique_variables -= number_min(merged->unique_variables, totals->unique_variables);
    for (size_t i = 0; i < merged->sets.count; i++) {
        const struct variable_set *set = &merged->sets.items[i];
        add_to(&totals->source_variables, number_multiply(set->copies, set->variable_count));
        add_to(&totals->unique_variables, set->variable_count);
    }
    id_map_free(&merged->functions);
    id_map_free(&merged->variables);
    array_free(&merged->sets);
}

static struct location_file sum_file(struct location_table *table, size_t first,
                                     struct object_repeats *repeats)
{
    const struct object_source *source = &table->units.items[first].source;
    struct location_file file = {.path = source->path, .first_unit = first};
    struct merged_sets merged = {0};
    for (size_t i = first; i < table->units.count; i++, file.unit_count++) {
        struct location_unit *unit = &table->units.items[i];
        if (object_source_compare(source, &unit->source))
            break;
        unit->repeat_of = object_repeats_check(repeats, source, unit->identity);
        unit->counted = !unit->repeat_of.size || unit->llvm_compatible;
        file.repeated_units += unit->repeat_of.size != 0;
        if (!unit->counted)
            continue;
        location_totals_add(&file.totals, &unit->totals);
        for (size_t set = 0; set < unit->set_count; set++)
            merged_sets_add(&merged, &unit->sets[set]);
    }
    merged_sets_settle(&merged, &file.totals);
    return file;
}

static int compare_functions(const void *left, const void *right, void *context)
{
    (void)context;
    const struct location_function *a = left, *b = right;
    return COMPARE_NAME_FILE_LINE(a, b);
}

static int compare_variables(const void *left, const void *right, void *context)
{
    (void)context;
    const struct location_variable *a = left, *b = right;
    int order = number_compare(a->line, b->line);
    if (!order)
        order = bytes_compare(a->name, b->name);
    if (!order)
        order = number_compare(a->group, b->group);
    return order || a->file.data == b->file.data ? order : bytes_compare(a->file, b->file);
}

// The build's row for a unit's function, new if need be.
struct function_ids {
    struct interner seen;
    struct object_paths paths;
};

static struct location_function *merged_function(struct location_table *table,
                                                 struct function_ids *ids,
                                                 const struct location_function *function)
{
    struct location_function row = {
        .name = function->name,
        .file = object_path_of(&ids->paths, &table->strings, function->file),
        .line = function->line};
    uint32_t id = object_function_id(&ids->seen, row.name, row.file, row.line);
    if (id == table->functions.count)
        array_push(&table->functions, row);
    return &table->functions.items[id];
}

static void add_counts(struct location_table *table, struct function_ids *ids,
                       const struct location_function *more)
{
    struct location_function *sum = merged_function(table, ids, more);
    add_to(&sum->copies, more->copies);
    add_to(&sum->code_size, more->code_size);
    add_to(&sum->inlined_copies, more->inlined_copies);
    add_to(&sum->inlined_size, more->inlined_size);
    coverage_add(&sum->coverage, &more->coverage);
    sum->variable_count += more->variable_count;
}

// `paths` has the files of all functions already.
static struct bytes variable_path(struct location_table *table, struct object_paths *paths,
                                  struct bytes spelled)
{
    size_t known = paths->paths.count;
    struct bytes path = object_path_of(paths, &table->strings, spelled);
    if (paths->paths.count > known)
        array_push(&table->variable_files, spelled);
    return path;
}

// Needs the total that add_counts left in variable_count.
static void add_variables(struct location_table *table, struct function_ids *ids,
                          const struct location_function *more)
{
    struct location_function *sum = merged_function(table, ids, more);
    if (!sum->variables) {
        sum->variables = arena_alloc(&table->arena, sum->variable_count, sizeof *sum->variables);
        sum->variable_count = 0;
    }
    for (size_t i = 0; i < more->variable_count; i++) {
        struct location_variable variable = more->variables[i];
        variable.file = variable.file.data == more->file.data
                            ? sum->file
                            : variable_path(table, &ids->paths, variable.file);
        sum->variables[sum->variable_count++] = variable;
    }
}

static void add_counted_functions(struct location_table *table, struct function_ids *ids,
                                  void (*add)(struct location_table *table,
                                              struct function_ids *ids,
                                              const struct location_function *more))
{
    for (size_t i = 0; i < table->units.count; i++) {
        const struct location_unit *unit = &table->units.items[i];
        for (size_t f = 0; unit->counted && f < unit->function_count; f++)
            add(table, ids, &unit->functions[f]);
    }
}

static void fold_variables(struct location_function *function)
{
    struct location_variable *variables = function->variables;
    sort_items(variables, function->variable_count, sizeof *variables, compare_variables, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < function->variable_count; i++) {
        if (kept && !compare_variables(&variables[kept - 1], &variables[i], NULL))
            coverage_add(&variables[kept - 1].coverage, &variables[i].coverage);
        else
            variables[kept++] = variables[i];
    }
    function->variable_count = kept;
}

static void merge_functions(struct location_table *table)
{
    struct function_ids ids = {0};
    add_counted_functions(table, &ids, add_counts);
    add_counted_functions(table, &ids, add_variables);
    interner_free(&ids.seen);
    object_paths_free(&ids.paths);
    for (size_t i = 0; i < table->functions.count; i++)
        fold_variables(&table->functions.items[i]);
    sort_items(table->functions.items, table->functions.count, sizeof *table->functions.items,
               compare_functions, NULL);
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct location_table *table = opaque;
    sort_items(table->units.items, table->units.count, sizeof *table->units.items, compare_units,
               NULL);
    struct object_repeats repeats = {0};
    for (size_t first = 0; first < table->units.count;) {
        struct location_file file = sum_file(table, first, &repeats);
        location_totals_add(&table->totals, &file.totals);
        array_push(&table->files, file);
        first += file.unit_count;
    }
    object_repeats_free(&repeats);
    merge_functions(table);
}

const struct location_function *location_table_find(const struct location_table *table,
                                                    struct bytes name)
{
    size_t low = COUNT_BEFORE(table->functions.count, i,
                              bytes_compare(table->functions.items[i].name, name) < 0);
    if (low == table->functions.count || !bytes_equal(table->functions.items[low].name, name))
        return NULL;
    return &table->functions.items[low];
}

static size_t segment_count(const void *opaque)
{
    const struct location_table *table = opaque;
    return table->units.count;
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct location_table *table = opaque;
    location_unit_encode(&table->units.items[segment], out);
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
};
