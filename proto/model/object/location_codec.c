#include "proto/model/object/location_codec.h"

#include "proto/base/hash.h"

// Before this version, a variable has no file.
enum { VERSION_WITH_VARIABLE_FILES = 2 };

// The fewest bytes that each takes, in any version.
enum { FUNCTION_SIZE = 8, VARIABLE_SIZE = 7, SET_SIZE = HASH_SIZE + 2 };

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

void location_part_encode(const struct location_part *part, struct buffer *out)
{
    buffer_add_uleb(out, part->function_count);
    for (size_t i = 0; i < part->function_count; i++)
        encode_function(&part->functions[i], out);
    buffer_add_uleb(out, part->set_count);
    for (size_t i = 0; i < part->set_count; i++)
        encode_set(&part->sets[i], out);
}

struct location_part location_part_decode(struct cursor *c, uint32_t version,
                                          struct location_table *table)
{
    struct location_part part = {.function_count = cursor_count(c, FUNCTION_SIZE)};
    part.functions = arena_alloc(&table->arena, part.function_count, sizeof *part.functions);
    bool variables_have_files = !version || version >= VERSION_WITH_VARIABLE_FILES;
    for (size_t i = 0; i < part.function_count; i++)
        decode_function(c, variables_have_files, table, &part.functions[i]);
    part.set_count = cursor_count(c, SET_SIZE);
    part.sets = arena_alloc(&table->arena, part.set_count, sizeof *part.sets);
    for (size_t i = 0; i < part.set_count; i++)
        decode_set(c, &table->arena, &part.sets[i]);
    return part;
}

void location_head_encode(const struct location_unit *unit, struct buffer *out)
{
    buffer_add_sized(out, unit->name);
    buffer_add_uleb(out, unit->offset);
    buffer_add_little_endian(out, unit->identity, HASH_SIZE);
    buffer_add_uleb(out, unit->llvm_compatible);
    encode_totals(&unit->totals, out);
}

uint64_t location_body_encode(const struct location_unit *unit, struct buffer *out)
{
    size_t start = out->size;
    location_head_encode(unit, out);
    location_part_encode(&(struct location_part){.functions = unit->functions,
                                                 .function_count = unit->function_count,
                                                 .sets = unit->sets,
                                                 .set_count = unit->set_count},
                         out);
    return hash_bytes(bytes_after(buffer_bytes(out), start)) | 1;
}

uint64_t location_unit_content(const struct location_unit *unit)
{
    struct buffer body = {0};
    uint64_t content = unit->content ? unit->content : location_body_encode(unit, &body);
    buffer_free(&body);
    return content;
}

void location_unit_encode(const struct location_unit *unit, struct buffer *segment)
{
    object_source_encode(&unit->source, segment);
    location_body_encode(unit, segment);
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
    struct location_part all = location_part_decode(c, origin->version, table);
    unit->functions = all.functions;
    unit->function_count = all.function_count;
    unit->sets = all.sets;
    unit->set_count = all.set_count;
    return cursor_finish(c);
}
