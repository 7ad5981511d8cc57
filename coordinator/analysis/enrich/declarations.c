#include "coordinator/analysis/enrich/declarations.h"

#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

enum { OFFSET_MODULUS = 1 << 16 };

// In an inlining remark's arguments: " at callsite ", the function, ":", the offset.
enum { CALLSITE_FUNCTION = 1, CALLSITE_OFFSET = 3 };

static void add(struct declarations *declarations, uint64_t guid, struct declaration declaration)
{
    symbol_index_add(&declarations->index, guid, (uint32_t)declarations->rows.count);
    array_push(&declarations->rows, declaration);
}

static void add_from_objects(struct declarations *declarations, const struct function_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct function *function = &table->rows.items[i];
        if (!function->line)
            continue;
        if (declarations->rows.count &&
            bytes_equal(array_last(&declarations->rows)->name, function->name)) {
            // One header can be spelled in several ways.
            if (array_last(&declarations->rows)->line != function->line)
                array_last(&declarations->rows)->line = 0;
        } else {
            add(declarations, function->guid,
                (struct declaration){function->name, function->file, function->line});
        }
    }
}

static const struct remark_argument *argument_at(const struct remark_table *table,
                                                 const struct remark_message *message, size_t i)
{
    return &table->arguments.items[message->arguments[i]];
}

static void add_from_remark(struct declarations *declarations, const struct remark_table *table,
                            const struct remark *remark, uint32_t marker, bool *seen)
{
    const struct remark_message *message = &table->messages.items[remark->message];
    size_t at = 0;
    while (at < message->count && argument_at(table, message, at)->value != marker)
        at++;
    if (at + CALLSITE_OFFSET >= message->count)
        return;
    uint32_t function = argument_at(table, message, at + CALLSITE_FUNCTION)->value;
    uint32_t digits = argument_at(table, message, at + CALLSITE_OFFSET)->value;
    uint64_t offset;
    if (seen[function] || !bytes_to_uint(remark_string(table, digits), &offset) ||
        offset >= remark->place.line)
        return;
    seen[function] = true;
    struct bytes name = remark_string(table, function);
    add(declarations, hash_md5_low(name),
        (struct declaration){name, remark_string(table, remark->place.file),
                             remark->place.line - (uint32_t)offset});
}

static void add_from_remarks(struct declarations *declarations, const struct remark_table *table)
{
    uint32_t marker;
    if (!interner_find(&table->strings, BYTES(" at callsite "), &marker))
        return;
    bool *seen = memory_zeroed(interner_count(&table->strings), sizeof *seen);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        if (remark_is_located(remark) && remark_topic_of(table, remark)->kind == REMARK_PASSED)
            add_from_remark(declarations, table, remark, marker, seen);
    }
    free(seen);
}

void declarations_build(struct declarations *declarations, const struct dataset *dataset)
{
    *declarations = (struct declarations){0};
    add_from_objects(declarations, dataset->tables[TABLE_FUNCTIONS]);
    if (!declarations->rows.count)
        add_from_remarks(declarations, dataset->tables[TABLE_REMARKS]);
    for (uint32_t i = 0; i < declarations->rows.count; i++)
        symbol_index_add_stems(&declarations->index, declarations->rows.items[i].name, i);
}

void declarations_free(struct declarations *declarations)
{
    array_free(&declarations->rows);
    symbol_index_free(&declarations->index);
}

const struct declaration *declarations_find(const struct declarations *declarations, uint64_t guid,
                                            struct bytes name)
{
    uint32_t row;
    if (!declarations->rows.count || !symbol_index_find(&declarations->index, guid, name, &row))
        return NULL;
    return declarations->rows.items[row].line ? &declarations->rows.items[row] : NULL;
}

uint32_t declaration_line_at(const struct declaration *declaration, uint32_t offset)
{
    uint32_t line = declaration->line + offset;
    if (line % OFFSET_MODULUS == 0)
        return 0;
    return line > OFFSET_MODULUS && offset >= OFFSET_MODULUS / 2 ? line - OFFSET_MODULUS : line;
}
