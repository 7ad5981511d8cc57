#include "proto/model/object/location_merge.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"

static void add_to(uint64_t *sum, uint64_t more)
{
    *sum = number_add(*sum, more);
}

// The variable sets of one file's units, merged by function.
struct merged_sets {
    struct id_map functions, variables;
    ARRAY(struct variable_set) sets; // by id in `functions`; only the counts are kept
};

static void count_set(struct availability *sum, const struct variable_set *set)
{
    add_to(&sum->source_variables, number_multiply(set->copies, set->variable_count));
    add_to(&sum->unique_variables, set->variable_count);
}

static void merged_sets_add(struct merged_sets *merged, const struct variable_set *set)
{
    uint32_t id = id_map_add(&merged->functions, set->function);
    if (id == merged->sets.count)
        array_push(&merged->sets, (struct variable_set){0});
    size_t known = merged->variables.keys.count;
    for (size_t i = 0; i < set->variable_count; i++)
        id_map_add(&merged->variables, hash_mix(set->function, set->variables[i]));
    merged->sets.items[id].variable_count += merged->variables.keys.count - known;
    add_to(&merged->sets.items[id].copies, set->copies);
}

// Of the file whose parts start at `part`. Returns the next file's.
static const struct location_part *sum_sets(struct location_table *table,
                                            const struct location_part *part)
{
    struct merged_sets merged = {0};
    struct set_sums sums = {.file = part->file};
    for (; part <= array_last(&table->parts) && part->file == sums.file; part++) {
        for (size_t i = 0; i < part->set_count; i++) {
            count_set(&sums.apart, &part->sets[i]);
            merged_sets_add(&merged, &part->sets[i]);
        }
    }
    for (size_t i = 0; i < merged.sets.count; i++)
        count_set(&sums.merged, &merged.sets.items[i]);
    if (merged.sets.count)
        array_push(&table->set_sums, sums);
    id_map_free(&merged.functions);
    id_map_free(&merged.variables);
    array_free(&merged.sets);
    return part;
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

struct function_ids {
    struct interner seen;
    struct object_paths paths;
    struct id_map variable_files; // by address
};

// The build's row for a unit's function, new if need be.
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

static struct bytes variable_path(struct location_table *table, struct function_ids *ids,
                                  struct bytes spelled)
{
    if (id_map_add(&ids->variable_files, (uintptr_t)spelled.data) == table->variable_files.count)
        array_push(&table->variable_files, spelled);
    return object_path_of(&ids->paths, &table->strings, spelled);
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
                            : variable_path(table, ids, variable.file);
        sum->variables[sum->variable_count++] = variable;
    }
}

static void add_functions(struct location_table *table, struct function_ids *ids,
                          void (*add)(struct location_table *table, struct function_ids *ids,
                                      const struct location_function *more))
{
    for (size_t i = 0; i < table->parts.count; i++)
        for (size_t f = 0; f < table->parts.items[i].function_count; f++)
            add(table, ids, &table->parts.items[i].functions[f]);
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

void location_merge_parts(struct location_table *table)
{
    for (const struct location_part *part = table->parts.items;
         table->parts.count && part <= array_last(&table->parts);)
        part = sum_sets(table, part);
    struct function_ids ids = {0};
    add_functions(table, &ids, add_counts);
    add_functions(table, &ids, add_variables);
    interner_free(&ids.seen);
    object_paths_free(&ids.paths);
    id_map_free(&ids.variable_files);
    for (size_t i = 0; i < table->functions.count; i++)
        fold_variables(&table->functions.items[i]);
    sort_items(table->functions.items, table->functions.count, sizeof *table->functions.items,
               compare_functions, NULL);
}
