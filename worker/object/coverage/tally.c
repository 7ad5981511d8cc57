#include "worker/object/coverage/tally.h"

#include "proto/base/hash.h"

void tally_reset(struct tally *tally)
{
    tally->totals = (struct location_totals){0};
    tally->entries = 0;
    id_map_reset(&tally->function_ids);
    id_map_reset(&tally->identities);
    id_map_reset(&tally->row_ids);
    tally->functions.count = tally->owners.count = tally->rows.count = 0;
    bool is_new;
    tally_function(tally, TALLY_GLOBALS, &is_new);
}

void tally_free(struct tally *tally)
{
    id_map_free(&tally->function_ids);
    id_map_free(&tally->identities);
    id_map_free(&tally->row_ids);
    array_free(&tally->functions);
    array_free(&tally->owners);
    array_free(&tally->rows);
}

uint32_t tally_function(struct tally *tally, uint64_t identity, bool *is_new)
{
    uint32_t id = id_map_add(&tally->function_ids, identity);
    *is_new = id == tally->functions.count;
    if (*is_new)
        array_push(&tally->functions, (struct function_tally){0});
    return id;
}

void tally_copy(struct tally *tally, uint32_t function, bool inlined, uint64_t size)
{
    struct function_tally *sums = &tally->functions.items[function];
    sums->copies++;
    if (inlined) {
        sums->row.inlined_copies++;
        sums->row.inlined_size = number_add(sums->row.inlined_size, size);
    } else if (size) {
        sums->row.copies++;
        sums->row.code_size = number_add(sums->row.code_size, size);
        sums->largest_size = number_max(sums->largest_size, size);
        tally->totals.code_size = number_add(tally->totals.code_size, size);
    }
}

void tally_identity(struct tally *tally, uint32_t function, uint64_t identity)
{
    if (id_map_add(&tally->identities, identity) == tally->owners.count) {
        array_push(&tally->owners, function);
        tally->functions.items[function].unique_variables++;
    }
}

uint32_t tally_row(struct tally *tally, uint32_t function, struct location_variable variable)
{
    uint64_t key = hash_mix(hash_mix(hash_bytes(variable.name), function),
                            (uint64_t)variable.line * LOCATION_GROUP_COUNT + variable.group);
    if (variable.file.data != tally->functions.items[function].row.file.data)
        key = hash_mix(key, hash_bytes(variable.file));
    uint32_t id = id_map_add(&tally->row_ids, key);
    if (id == tally->rows.count) {
        array_push(&tally->rows, (struct variable_tally){function, variable});
        tally->functions.items[function].row.variable_count++;
    }
    return id;
}

static size_t bucket_of(uint64_t covered, uint64_t scope)
{
    if (!covered || covered >= scope)
        return covered ? LOCATION_BUCKETS - 1 : 0;
    // Only a damaged file has a scope so large that the product overflows.
    uint64_t tenths = scope < UINT64_MAX / 10 ? covered * 10 / scope : covered / (scope / 10);
    return 1 + number_min(tenths, 9);
}

static void add_sample(struct location_histogram *histogram, const struct sample *sample,
                       size_t bucket, size_t bucket_without_entry_values)
{
    histogram->scope_bytes = number_add(histogram->scope_bytes, sample->scope_bytes);
    histogram->covered_bytes = number_add(histogram->covered_bytes, sample->covered_bytes);
    histogram->entry_value_bytes =
        number_add(histogram->entry_value_bytes, sample->entry_value_bytes);
    histogram->buckets[bucket] += sample->in_histogram;
    histogram->buckets_without_entry_values[bucket_without_entry_values] += sample->in_histogram;
}

void tally_sample(struct tally *tally, uint32_t row, const struct sample *sample)
{
    size_t bucket = bucket_of(sample->covered_bytes, sample->scope_bytes), without = bucket;
    if (sample->entry_value_bytes)
        without = bucket_of(sample->covered_bytes - sample->entry_value_bytes, sample->scope_bytes);
    add_sample(&tally->totals.groups[sample->group], sample, bucket, without);
    if (row != TALLY_NO_ROW)
        coverage_add(&tally->rows.items[row].row.coverage,
                     &(struct coverage){sample->in_histogram, sample->in_histogram && !bucket,
                                        sample->scope_bytes, sample->covered_bytes});
}

void tally_missing(struct tally *tally, uint32_t row, enum location_group group, uint64_t copies)
{
    tally->totals.groups[group].buckets[0] += copies;
    if (row != TALLY_NO_ROW)
        coverage_add(&tally->rows.items[row].row.coverage,
                     &(struct coverage){.samples = copies, .lost = copies});
}

uint64_t tally_totals(const struct tally *tally, struct location_unit *unit)
{
    unit->totals = tally->totals;
    struct location_histogram *groups = unit->totals.groups;
    location_histogram_add(&groups[LOCATION_VARIABLES], &groups[LOCATION_PARAMS]);
    location_histogram_add(&groups[LOCATION_VARIABLES], &groups[LOCATION_LOCALS]);
    unit->totals.unique_variables = tally->owners.count;
    uint64_t content = tally->entries;
    for (size_t i = 0; i < tally->functions.count; i++) {
        const struct function_tally *function = &tally->functions.items[i];
        unit->totals.source_variables += function->copies * function->unique_variables;
        if (function->copies)
            content += hash_mix(tally->function_ids.keys.items[i], function->copies);
    }
    return content;
}

void tally_functions(const struct tally *tally, struct location_unit *unit, struct arena *arena)
{
    struct location_function *functions =
        arena_alloc(arena, tally->functions.count, sizeof *functions);
    struct location_variable *next = arena_alloc(arena, tally->rows.count, sizeof *next);
    for (size_t i = 0; i < tally->functions.count; i++) {
        functions[i] = tally->functions.items[i].row;
        functions[i].variables = next;
        next += functions[i].variable_count;
        functions[i].variable_count = 0;
    }
    for (size_t i = 0; i < tally->rows.count; i++) {
        struct location_function *function = &functions[tally->rows.items[i].function];
        function->variables[function->variable_count++] = tally->rows.items[i].row;
    }
    // Globals have no scope, and so no coverage.
    unit->functions = functions + 1;
    unit->function_count = tally->functions.count - 1;
}

void tally_sets(const struct tally *tally, struct location_unit *unit, struct arena *arena)
{
    unit->set_count = tally->functions.count;
    unit->sets = arena_alloc(arena, unit->set_count, sizeof *unit->sets);
    uint64_t *next = arena_alloc(arena, tally->owners.count, sizeof *next);
    for (size_t i = 0; i < unit->set_count; i++) {
        const struct function_tally *function = &tally->functions.items[i];
        unit->sets[i] =
            (struct variable_set){tally->function_ids.keys.items[i], function->copies, next, 0};
        next += function->unique_variables;
    }
    for (size_t i = 0; i < tally->owners.count; i++) {
        struct variable_set *set = &unit->sets[tally->owners.items[i]];
        set->variables[set->variable_count++] = tally->identities.keys.items[i];
    }
}
