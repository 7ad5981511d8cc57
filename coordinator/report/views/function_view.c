// How large each function's code is.
#include "coordinator/print/ranker.h"
#include "coordinator/report/views/view.h"
#include "proto/base/number.h"
#include "proto/model/object/function_table.h"

struct code {
    uint64_t functions, size;
};

static struct code measure_code(const struct dataset *dataset)
{
    struct code code = {0};
    for (struct function_reader reader = {.table = dataset->tables[TABLE_FUNCTIONS]};
         function_reader_next(&reader);) {
        for (const struct function *row = reader.rows.items; row <= array_last(&reader.rows);
             row++) {
            code.functions += function_has_own_code(row);
            code.size = number_add(code.size, row->alias ? 0 : row->size);
        }
    }
    return code;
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
    const struct dataset *dataset = report->dataset;
    uint64_t whole = measure_code(dataset).size;
    struct ranker ranker = ranker_begin(sheet_list_add(sheets, &layout), "N", dataset->depot);
    for (struct function_reader reader = {.table = dataset->tables[TABLE_FUNCTIONS]};
         function_reader_next(&reader);) {
        for (const struct function *row = reader.rows.items; row <= array_last(&reader.rows);
             row++) {
            if (!function_has_own_code(row))
                continue;
            buffer_add_uleb(&ranker.key, row->size);
            ranker_add_row(&ranker, cell_text(row->name), cell_number(row->size),
                           cell_share(row->size, whole), cell_text(row->file),
                           row->line ? cell_number(row->line) : cell_blank());
        }
    }
    ranker_end(&ranker);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    struct code code = measure_code(report->dataset);
    json_begin_object(json, "code");
    json_uint(json, "functions", code.functions);
    json_uint(json, "size", code.size);
    json_end_object(json);
}

const struct view function_view = {.build = build, .summarize = summarize};
