#include "coordinator/analysis/enrich/declarations.h"

#include "coordinator/analysis/enrich/call_site.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/path.h"
#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

enum { OFFSET_MODULUS = 1 << 16 };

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
            struct declaration *first = array_last(&declarations->rows);
            if (first->line != function->line || !path_may_equal(first->file, function->file))
                first->line = 0;
        } else {
            add(declarations, function->guid,
                (struct declaration){function->name, function->file, function->line});
        }
    }
}

static void add_from_remarks(struct declarations *declarations, const struct remark_table *table)
{
    uint32_t marker;
    if (!call_site_marker(table, &marker))
        return;
    bool *seen = memory_zeroed(interner_count(&table->strings), sizeof *seen);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        struct call_site site;
        if (!call_site_of(table, remark, marker, &site) || seen[site.function])
            continue;
        seen[site.function] = true;
        struct bytes name = remark_string(table, site.function);
        add(declarations, hash_md5_low(name),
            (struct declaration){name, remark_string(table, remark->place.file),
                                 name_is_shared(table, name) ? 0 : site.function_line});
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
