// How large each function's code is.
#include "coordinator/report/views/view.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"

static bool has_own_code(const struct function *function)
{
    return function->size && !function->alias;
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, NULL},
        {"size", "Code size", COLUMN_BYTES, NULL},
        {"share", "Share", COLUMN_PERCENT, NULL},
        {"file", "File", COLUMN_SOURCE, NULL},
        {"line", "Line", COLUMN_LINE, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "function_sizes",
        .section = "Code size",
        .title = "Largest functions",
        .note = "With all that was inlined into them. A function that several objects hold counts "
                "once.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 10,
    };
    const struct function_table *table = report->dataset->tables[TABLE_FUNCTIONS];
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    struct sort_entry *order = sort_entries_new(table->rows.count);
    for (size_t i = 0; i < table->rows.count; i++)
        order[i].key = ~table->rows.items[i].size;
    sort_by_key(order, table->rows.count);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct function *row = &table->rows.items[order[i].id];
        if (has_own_code(row))
            sheet_add_row(sheet, cell_text(row->name), cell_number(row->size),
                          cell_share(row->size, table->code_size), cell_text(row->file),
                          row->line ? cell_number(row->line) : cell_blank());
    }
    free(order);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct function_table *table = report->dataset->tables[TABLE_FUNCTIONS];
    size_t with_code = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        with_code += has_own_code(&table->rows.items[i]);
    json_begin_object(json, "code");
    json_uint(json, "functions", with_code);
    json_uint(json, "size", table->code_size);
    json_end_object(json);
}

const struct view function_view = {.build = build, .summarize = summarize};
