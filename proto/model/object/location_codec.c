// A compile unit's coverage as a segment. Numbers are ULEB128, and hashes 8 bytes.
#include "proto/model/object/location_table.h"

// Before this version, a variable has no file.
enum { VERSION_WITH_VARIABLE_FILES = 2 };

// The fewest bytes that each takes, in any version.
enum { FUNCTION_SIZE = 8, VARIABLE_SIZE = 7, HASH_SIZE = 8, SET_SIZE = HASH_SIZE + 2 };

static void encode_totals(const struct location_totals *totals, struct buffer *out)
{
    for (size_t group = 0; group < LOCATION_GROUP_COUNT; group++) {
        const struct location_histogram *histogram = &totals->groups[group];
        for (size_t i = 0; i < LOCATION_BUCKETS; i++) {
            buffer_add_uleb(out, histogram->buckets[i]);
            buffer_add_uleb(out, histogram->buckets_without_entry_values[i]);
        }
        buffer_add_uleb(out, histogram->scope_bytes);
        buffer_add_uleb(out, histogram->covered_bytes);
        buffer_add_uleb(out, histogram->entry_value_bytes);
    }
    buffer_add_uleb(out, totals->source_variables);
    buffer_add_uleb(out, totals->unique_variables);
    buffer_add_uleb(out, totals->with_location);
    buffer_add_uleb(out, totals->code_size);
}

static void decode_totals(struct cursor *c, struct location_totals *totals)
{
    for (size_t group = 0; group < LOCATION_GROUP_COUNT; group++) {
        struct location_histogram *histogram = &totals->groups[group];
        for (size_t i = 0; i < LOCATION_BUCKETS; i++) {
            histogram->buckets[i] = cursor_uleb(c);
            histogram->buckets_without_entry_values[i] = cursor_uleb(c);
            histogram->processed = number_add(histogram->processed, histogram->buckets[i]);
        }
        histogram->scope_bytes = cursor_uleb(c);
        histogram->covered_bytes = cursor_uleb(c);
        histogram->entry_value_bytes = cursor_uleb(c);
    }
    totals->source_variables = cursor_uleb(c);
    totals->unique_variables = cursor_uleb(c);
    totals->with_location = cursor_uleb(c);
    totals->code_size = cursor_uleb(c);
}

// An empty file stands for the function's, which is nearly every variable's.
static void encode_variable(const struct location_variable *variable, struct bytes function_file,
                            struct buffer *out)
{
    buffer_add_sized(out, variable->name);
    buffer_add_sized(out, bytes_equal(variable->file, function_file) ? BYTES("") : variable->file);
    buffer_add_uleb(out, variable->line);
    buffer_add_uleb(out, variable->group);
    buffer_add_uleb(out, variable->coverage.samples);
    buffer_add_uleb(out, variable->coverage.lost);
    buffer_add_uleb(out, variable->coverage.scope_bytes);
    buffer_add_uleb(out, variable->coverage.covered_bytes);
}

static void decode_variable(struct cursor *c, bool has_file, struct bytes function_file,
                            struct location_table *table, struct location_variable *variable)
{
    variable->name = object_text_keep(&table->strings, cursor_sized(c));
    struct bytes file = has_file ? cursor_sized(c) : BYTES("");
    variable->file = file.size ? object_text_keep(&table->strings, file) : function_file;
    variable->line = cursor_uleb32(c);
    variable->group = (enum location_group)cursor_below(c, LOCATION_GROUP_COUNT);
    variable->coverage.samples = cursor_uleb(c);
    variable->coverage.lost = cursor_uleb(c);
    variable->coverage.scope_bytes = cursor_uleb(c);
    variable->coverage.covered_bytes = cursor_uleb(c);
}

static void encode_function(const struct location_function *function, struct buffer *out)
{
    buffer_add_sized(out, function->name);
    buffer_add_sized(out, function->file);
    buffer_add_uleb(out, function->line);
    buffer_add_uleb(out, function->copies);
    buffer_add_uleb(out, function->code_size);
    buffer_add_uleb(out, function->inlined_copies);
    buffer_add_uleb(out, function->inlined_size);
    buffer_add_uleb(out, function->variable_count);
    for (size_t i = 0; i < function->variable_count; i++)
        encode_variable(&function->variables[i], function->file, out);
}

static void decode_function(struct cursor *c, bool variables_have_files,
                            struct location_table *table, struct location_function *function)
{
    function->name = object_text_keep(&table->strings, cursor_sized(c));
    function->file = object_text_keep(&table->strings, cursor_sized(c));
    function->line = cursor_uleb32(c);
    function->copies = cursor_uleb(c);
    function->code_size = cursor_uleb(c);
    function->inlined_copies = cursor_uleb(c);
    function->inlined_size = cursor_uleb(c);
    function->variable_count = cursor_count(c, VARIABLE_SIZE);
    function->variables =
        arena_alloc(&table->arena, function->variable_count, sizeof *function->variables);
    for (size_t i = 0; i < function->variable_count; i++) {
        decode_variable(c, variables_have_files, function->file, table, &function->variables[i]);
        coverage_add(&function->coverage, &function->variables[i].coverage);
    }
}

static void encode_set(const struct variable_set *set, struct buffer *out)
{
    buffer_add_little_endian(out, set->function, HASH_SIZE);
    buffer_add_uleb(out, set->copies);
    buffer_add_uleb(out, set->variable_count);
    for (size_t i = 0; i < set->variable_count; i++)
        buffer_add_little_endian(out, set->variables[i], HASH_SIZE);
}

static void decode_set(struct cursor *c, struct arena *arena, struct variable_set *set)
{
    set->function = cursor_uint(c, HASH_SIZE);
    set->copies = cursor_uleb(c);
    set->variable_count = cursor_count(c, HASH_SIZE);
    set->variables = arena_alloc(arena, set->variable_count, sizeof *set->variables);
    for (size_t i = 0; i < set->variable_count; i++)
        set->variables[i] = cursor_uint(c, HASH_SIZE);
}

void location_unit_encode(const struct location_unit *unit, struct buffer *segment)
{
    object_source_encode(&unit->source, segment);
    buffer_add_sized(segment, unit->name);
    buffer_add_uleb(segment, unit->offset);
    buffer_add_little_endian(segment, unit->identity, HASH_SIZE);
    buffer_add_uleb(segment, unit->llvm_compatible);
    encode_totals(&unit->totals, segment);
    buffer_add_uleb(segment, unit->function_count);
    for (size_t i = 0; i < unit->function_count; i++)
        encode_function(&unit->functions[i], segment);
    buffer_add_uleb(segment, unit->set_count);
    for (size_t i = 0; i < unit->set_count; i++)
        encode_set(&unit->sets[i], segment);
}

bool location_unit_decode(struct cursor *c, const struct origin *origin,
                          struct location_table *table, struct location_unit *unit)
{
    *unit = (struct location_unit){.source = object_source_decode(c, origin, &table->strings)};
    unit->name = object_text_keep(&table->strings, cursor_sized(c));
    unit->offset = cursor_uleb(c);
    unit->identity = cursor_uint(c, HASH_SIZE);
    unit->llvm_compatible = cursor_below(c, 2);
    decode_totals(c, &unit->totals);
    unit->function_count = cursor_count(c, FUNCTION_SIZE);
    unit->functions = arena_alloc(&table->arena, unit->function_count, sizeof *unit->functions);
    bool variables_have_files = !origin->version || origin->version >= VERSION_WITH_VARIABLE_FILES;
    for (size_t i = 0; i < unit->function_count; i++)
        decode_function(c, variables_have_files, table, &unit->functions[i]);
    unit->set_count = cursor_count(c, SET_SIZE);
    unit->sets = arena_alloc(&table->arena, unit->set_count, sizeof *unit->sets);
    for (size_t i = 0; i < unit->set_count; i++)
        decode_set(c, &table->arena, &unit->sets[i]);
    return cursor_finish(c);
}
