// What became of each function's pseudo probes: where they were inlined, and which were copied.
#include "coordinator/names/probe_names.h"
#include "coordinator/print/ranker.h"
#include "coordinator/print/row_source.h"
#include "coordinator/report/views/view.h"
#include "proto/model/object/probe_rows.h"

#define SECTION "Pseudo probes"

static struct cell name_cell(struct sheet *sheet, const struct probe_table *table, uint64_t guid)
{
    return cell_text(probe_function_name(table, guid, &sheet->arena));
}

// Of equals, those with a descriptor are first, by GUID, and the rest go as they were met.
static void add_function_row(struct ranker *rows, const struct probe_table *table,
                             const struct probed_function *row)
{
    const struct probe_descriptor *descriptor = probe_table_find(table, row->guid);
    buffer_add_ulebs(
        &rows->key, (uint64_t[]){row->probes, !descriptor, descriptor ? row->guid : row->first}, 3);
    struct arena arena = {0};
    ranker_add_row(rows, cell_text(probe_function_name(table, row->guid, &arena)),
                   cell_number(row->probes), cell_number(row->distinct), cell_number(row->calls),
                   cell_number(row->duplicated), cell_number(row->inlined_copies),
                   cell_number(row->guid),
                   descriptor ? cell_number(descriptor->checksum) : cell_blank());
    arena_free(&arena);
}

static void add_function_rows(struct sheet *sheet, const struct dataset *dataset)
{
    const struct probe_table *table = dataset->tables[TABLE_PROBES];
    const struct probe_tally *tally = table->tally;
    struct ranker rows = ranker_begin(sheet, "Nnn", dataset->depot);
    for (size_t i = 0; i < tally->functions.count; i++)
        add_function_row(&rows, table, &tally->functions.items[i]);
    for (size_t i = 0; i < table->descriptors.count; i++) {
        const struct probe_descriptor *descriptor = &table->descriptors.items[i];
        if ((!i || descriptor[-1].guid != descriptor->guid) &&
            !id_map_find(&tally->guids, descriptor->guid, &(uint32_t){0}))
            add_function_row(&rows, table, &(struct probed_function){.guid = descriptor->guid});
    }
    ranker_end(&rows);
}

static void add_frame_row(struct sheet *sheet, const struct probe_table *table,
                          const struct probe_row *row)
{
    sheet_add_row(sheet, name_cell(sheet, table, row->guid), cell_number(row->probes),
                  cell_number(row->own_probes),
                  row->depth ? cell_number(row->call_index) : cell_blank(),
                  cell_number(row->depth));
}

static void add_duplicate_row(struct sheet *sheet, const struct probe_table *table,
                              const struct probe_row *row)
{
    struct error ignored = {0};
    struct buffer stack = {0};
    for (struct cursor c = cursor_over(row->callers, &ignored); cursor_left(&c);) {
        uint64_t caller = cursor_uint(&c, HASH_SIZE);
        buffer_add_text(&stack, stack.size ? " @ " : "");
        probe_add_call_site(table, caller, cursor_uleb(&c), true, &stack);
    }
    sheet_add_row(sheet, name_cell(sheet, table, row->guid), cell_number(row->weight),
                  cell_number(row->index),
                  row->discriminator ? cell_number(row->discriminator) : cell_blank(),
                  cell_text(bytes_of(probe_type_name((unsigned)row->type))),
                  cell_text(arena_copy(&sheet->arena, buffer_bytes(&stack))),
                  cell_text(table->files.items[row->file].source.path));
    buffer_free(&stack);
}

struct reader {
    const struct probe_table *table;
    enum probe_ranking ranking;
    struct probe_rows *rows; // once it is open
};

static void *reader_open(const void *context, uint64_t *count)
{
    struct reader *reader = memory_copy(context, 1, sizeof *reader);
    reader->rows = probe_rows_open(reader->table, reader->ranking);
    *count = probe_rows_count(reader->table, reader->ranking);
    return reader;
}

static bool reader_add_row(void *opaque, struct sheet *sheet)
{
    const struct reader *reader = opaque;
    const struct probe_row *row = probe_rows_next(reader->rows);
    if (row)
        (reader->ranking == RANKING_TREES ? add_frame_row : add_duplicate_row)(sheet, reader->table,
                                                                               row);
    return row;
}

static void reader_close(void *reader)
{
    probe_rows_close(((struct reader *)reader)->rows);
    free(reader);
}

static void fill(struct sheet *sheet, const struct probe_table *table, enum probe_ranking ranking)
{
    struct reader *closed = arena_alloc(&sheet->arena, 1, sizeof *closed);
    *closed = (struct reader){.table = table, .ranking = ranking};
    row_source_fill((struct row_source){reader_open, reader_add_row, reader_close, closed}, sheet,
                    table->shards);
}

static void add_functions(struct sheet_list *sheets, const struct dataset *dataset)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, "probe_duplicates"},
        {"probes", "Probes", COLUMN_COUNT, NULL},
        {"distinct", "Distinct", COLUMN_COUNT, NULL},
        {"calls", "At calls", COLUMN_COUNT, NULL},
        {"duplicated", "Duplicated", COLUMN_COUNT, NULL},
        {"inlined_copies", "Inlined copies", COLUMN_COUNT, NULL},
        {"guid", "GUID", COLUMN_HEX, NULL},
        {"checksum", "Checksum", COLUMN_HEX, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_functions",
        .section = SECTION,
        .title = "Probes by function",
        .note = "A function's own probes, wherever it was inlined. One without a descriptor goes "
                "by its GUID, and has no checksum.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 10,
    };
    add_function_rows(sheet_list_add(sheets, &layout), dataset);
}

static void add_trees(struct sheet_list *sheets, const struct probe_table *table)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_SYMBOL, NULL},
        {"probes", "Probes with callees", COLUMN_COUNT, NULL},
        {"own_probes", "Own probes", COLUMN_COUNT, NULL},
        {"call_probe", "Inlined at probe", COLUMN_NUMBER, NULL},
        {"depth", "Depth", COLUMN_NUMBER, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_trees",
        .section = SECTION,
        .title = "Inline trees",
        .note = "The functions that have others inlined, those with the most probes first.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_TREE,
        .chart_column = 1,
        .brief_rows = 10,
    };
    fill(sheet_list_add(sheets, &layout), table, RANKING_TREES);
}

static void add_duplicates(struct sheet_list *sheets, const struct probe_table *table)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, NULL},
        {"copies", "Copies", COLUMN_COUNT, NULL},
        {"index", "Probe", COLUMN_NUMBER, NULL},
        {"discriminator", "Discriminator", COLUMN_NUMBER, NULL},
        {"type", "Type", COLUMN_TEXT, NULL},
        {"inlined_at", "Inlined at", COLUMN_TEXT, NULL},
        {"object", "Read from", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_duplicates",
        .section = SECTION,
        .title = "Duplicated probes",
        .note = "Probes that unrolling or tail duplication copied within one inline context. A "
                "profile adds up the copies' counts.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .brief_rows = 5,
    };
    fill(sheet_list_add(sheets, &layout), table, RANKING_DUPLICATES);
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    const struct probe_table *table = report->dataset->tables[TABLE_PROBES];
    add_functions(sheets, report->dataset);
    add_trees(sheets, table);
    add_duplicates(sheets, table);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct probe_table *table = report->dataset->tables[TABLE_PROBES];
    json_begin_object(json, "probes");
    json_uint(json, "descriptors", table->descriptors.count);
    json_uint(json, "probes", table->probe_count);
    json_end_object(json);
}

const struct view probe_view = {.build = build, .summarize = summarize};
