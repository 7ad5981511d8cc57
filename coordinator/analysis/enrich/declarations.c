#include "coordinator/analysis/enrich/declarations.h"

#include "coordinator/analysis/enrich/call_site.h"
#include "coordinator/analysis/enrich/sought_names.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "proto/model/profile/sample_table.h"
#include "proto/model/remarks/remark_table.h"

enum { OFFSET_MODULUS = 1 << 16 };

struct building {
    struct declarations *declarations;
    struct sought_names sought;
    ARRAY(struct sort_entry) stems; // a GUID and its row: they come after all exact ones
};

static bool is_sought(const struct building *work, struct bytes name)
{
    uint64_t guids[1 + SYMBOL_MOST_STEMS] = {hash_md5_low(name)};
    bool found = false;
    for (size_t i = 0, count = 1 + symbol_stems(name, guids + 1); i < count; i++)
        found |= sought_names_have(&work->sought, guids[i]);
    return found;
}

static void add(struct building *work, struct bytes name, struct declaration declaration)
{
    struct declarations *declarations = work->declarations;
    uint32_t row = (uint32_t)declarations->rows.count;
    uint64_t guids[SYMBOL_MOST_STEMS];
    symbol_index_add(&declarations->index, hash_md5_low(name), row);
    for (size_t i = 0, count = symbol_stems(name, guids); i < count; i++)
        array_push(&work->stems, (struct sort_entry){guids[i], row});
    array_push(&declarations->rows, declaration);
}

static void add_from_objects(struct building *work, const struct function_table *table)
{
    for (struct function_reader reader = {.table = table}; function_reader_next(&reader);) {
        struct declaration first = {0};
        for (const struct function *row = reader.rows.items; row <= array_last(&reader.rows);
             row++) {
            if (row->line && !first.file.data)
                first = (struct declaration){row->file, row->line};
            else if (row->line &&
                     (first.line != row->line || !path_may_equal(first.file, row->file)))
                first.line = 0;
        }
        if (first.file.data && is_sought(work, reader.rows.items->name))
            add(work, reader.rows.items->name, first);
    }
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

// Of those that the partitions give for a name, the first by file and line counts.
static void add_from_remarks(struct building *work, const struct dataset *dataset,
                             struct buffer survey)
{
    struct pile all = {"ttn", .depot = dataset->depot};
    struct buffer record = {0};
    for (struct letters letters = board_letters(dataset->board, LETTER_STARTS, survey);
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            struct bytes name = cursor_sized(&letters.c), file = cursor_sized(&letters.c);
            uint32_t line = cursor_uleb32(&letters.c);
            if (!is_sought(work, name))
                continue;
            buffer_add_sized(&record, name);
            buffer_add_sized(&record, file);
            buffer_add_uleb(&record, line);
            pile_add(&all, &record);
        }
    }
    pile_finish(&all);
    struct interner *files = &work->declarations->files;
    struct pile_reader *reader = pile_open(&all);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct bytes name = cursor_sized(c);
        if (bytes_equal(name, buffer_bytes(&record)))
            continue;
        record.size = 0;
        buffer_add(&record, name);
        struct declaration declaration = {
            .file = interner_get(files, interner_add(files, cursor_sized(c)))};
        if (!name_is_shared(dataset->tables[TABLE_REMARKS], name))
            declaration.line = cursor_uleb32(c);
        add(work, name, declaration);
    }
    pile_close(reader);
    pile_free(&all);
    buffer_free(&record);
}

void declarations_build(struct declarations *declarations, const struct dataset *dataset,
                        struct buffer survey)
{
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    *declarations = (struct declarations){0};
    struct building work = {declarations, .sought = sought_names_of(&samples->names)};
    add_from_objects(&work, dataset->tables[TABLE_FUNCTIONS]);
    add_from_remarks(&work, dataset, survey);
    for (size_t i = 0; i < work.stems.count; i++)
        symbol_index_add(&declarations->index, work.stems.items[i].key, work.stems.items[i].id);
    array_free(&work.stems);
    sought_names_free(&work.sought);
}

void declarations_free(struct declarations *declarations)
{
    array_free(&declarations->rows);
    symbol_index_free(&declarations->index);
    interner_free(&declarations->files);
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
