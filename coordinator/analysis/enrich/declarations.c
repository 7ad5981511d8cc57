#include "coordinator/analysis/enrich/declarations.h"

#include "coordinator/analysis/enrich/call_site.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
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

bool declarations_need_remarks(const struct function_table *functions)
{
    for (size_t i = 0; i < functions->rows.count; i++)
        if (functions->rows.items[i].line)
            return false;
    return true;
}

// For each function, the first file that has it, and there its first line.
struct buffer declarations_survey(const struct remark_table *table)
{
    struct buffer survey = {0};
    uint32_t marker;
    if (!call_site_marker(table, &marker))
        return survey;
    struct remark_place *starts = memory_zeroed(interner_count(&table->strings), sizeof *starts);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        struct call_site site;
        if (!call_site_of(table, remark, marker, &site))
            continue;
        struct remark_place *start = &starts[site.function];
        if (!start->line || (start->file == remark->place.file && site.function_line < start->line))
            *start = (struct remark_place){remark->place.file, site.function_line, 0};
    }
    for (uint32_t id = 0; id < interner_count(&table->strings); id++) {
        if (!starts[id].line)
            continue;
        buffer_add_sized(&survey, remark_string(table, id));
        buffer_add_sized(&survey, remark_string(table, starts[id].file));
        buffer_add_uleb(&survey, starts[id].line);
    }
    free(starts);
    return survey;
}

static int compare_declarations(const void *left, const void *right, void *context)
{
    (void)context;
    const struct declaration *a = left, *b = right;
    int order = bytes_compare(a->name, b->name);
    order = order ? order : bytes_compare(a->file, b->file);
    return order ? order : number_compare(a->line, b->line);
}

static struct bytes keep_text(struct declarations *declarations, struct cursor *c)
{
    return interner_get(&declarations->texts, interner_add(&declarations->texts, cursor_sized(c)));
}

static void add_from_remarks(struct declarations *declarations, const struct dataset *dataset,
                             struct buffer survey)
{
    ARRAY(struct declaration) all = {0};
    for (struct letters letters = board_letters(dataset->board, LETTER_STARTS, survey);
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            struct declaration declaration = {.name = keep_text(declarations, &letters.c)};
            declaration.file = keep_text(declarations, &letters.c);
            declaration.line = cursor_uleb32(&letters.c);
            array_push(&all, declaration);
        }
    }
    sort_items(all.items, all.count, sizeof *all.items, compare_declarations, NULL);
    for (size_t i = 0; i < all.count; i++) {
        struct declaration declaration = all.items[i];
        if (name_is_shared(dataset->tables[TABLE_REMARKS], declaration.name))
            declaration.line = 0;
        if (!i || declaration.name.data != all.items[i - 1].name.data)
            add(declarations, hash_md5_low(declaration.name), declaration);
    }
    array_free(&all);
}

void declarations_build(struct declarations *declarations, const struct dataset *dataset,
                        struct buffer survey)
{
    *declarations = (struct declarations){0};
    add_from_objects(declarations, dataset->tables[TABLE_FUNCTIONS]);
    add_from_remarks(declarations, dataset, survey);
    for (uint32_t i = 0; i < declarations->rows.count; i++)
        symbol_index_add_stems(&declarations->index, declarations->rows.items[i].name, i);
}

void declarations_free(struct declarations *declarations)
{
    array_free(&declarations->rows);
    symbol_index_free(&declarations->index);
    interner_free(&declarations->texts);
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
