#include "coordinator/cli/pipeline.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/report/query_rows.h"
#include "coordinator/report/report.h"

struct query_settings {
    const char *table, *format, *sort;
    struct optional_number limit;
    bool list_tables, llvm_compatible;
    struct pipeline_settings pipeline;
    struct filter_settings filter;
    struct findings_settings findings;
};

#define FIELD(name) offsetof(struct query_settings, name)
static const struct option options[] = {
    {"table", 0, OPTION_TEXT, FIELD(table), "NAME", "the table to print (default: remarks)"},
    {"list-tables", 0, OPTION_FLAG, FIELD(list_tables), NULL, "print the tables' names and sizes"},
    {"format", 0, OPTION_TEXT, FIELD(format), "NAME", "text, jsonl or csv (default: text)"},
    {"sort", 0, OPTION_TEXT, FIELD(sort), "COLUMN",
     "order by this column, such as hotness; numbers come largest first"},
    {"limit", 0, OPTION_NUMBER, FIELD(limit), "N", "print at most N rows"},
    {"llvm-compatible", 0, OPTION_FLAG, FIELD(llvm_compatible), NULL,
     "count location coverage as llvm-dwarfdump does, faults included"},
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

static bool wants_remarks(const struct query_settings *settings)
{
    return !settings->list_tables && (!settings->table || strcmp(settings->table, "remarks") == 0);
}

static const struct sheet *add_list_of_tables(struct report *report)
{
    static const struct column columns[] = {{"name", "Table", COLUMN_TEXT, NULL},
                                            {"rows", "Rows", COLUMN_COUNT, NULL},
                                            {"title", "Title", COLUMN_TEXT, NULL}};
    size_t count = report->sheets.sheets.count;
    struct sheet *list =
        sheet_list_add(&report->sheets, &(struct sheet_layout){.name = "tables",
                                                               .columns = columns,
                                                               .column_count = COUNT_OF(columns)});
    sheet_add_row(list, cell_text(BYTES("remarks")),
                  cell_number(report->dataset->census[CENSUS_ROWS] - report_filtered_out(report)),
                  cell_text(BYTES("Remarks")));
    for (size_t i = 0; i < count; i++) {
        const struct sheet *sheet = report->sheets.sheets.items[i];
        sheet_add_row(list, cell_text(bytes_of(sheet->layout.name)),
                      cell_number(sheet_total_rows(sheet)),
                      cell_text(bytes_of(sheet->layout.title)));
    }
    return list;
}

static bool print_rows(const struct query_settings *settings, struct report *report,
                       const struct remark_filter *filter, const struct row_request *rows,
                       struct error *err)
{
    if (wants_remarks(settings))
        return query_print_remarks(report, rows, err);
    query_add_problem_sheets(report->dataset->tables[TABLE_PROBLEMS], &report->sheets);
    if (settings->list_tables)
        return query_print_sheet(report, add_list_of_tables(report), NULL, rows, err);
    const struct sheet *sheet = sheet_list_find(&report->sheets, settings->table);
    if (!sheet)
        return fail_with(err, "there is no table \"%s\"; --list-tables names them",
                         settings->table);
    return query_print_sheet(report, sheet, sheet->layout.of_remarks ? NULL : filter, rows, err);
}

static bool build_report(struct report *report, struct pipeline *pipeline,
                         const struct query_settings *settings, const struct remark_filter *filter,
                         const struct row_request *rows)
{
    struct board *board = pipeline->merged.dataset.board;
    partitions_brief(board, pipeline->searched ? &(struct filter_settings){0} : &settings->filter,
                     &settings->findings, wants_remarks(settings) ? GOAL_LISTING : GOAL_SHEETS);
    if (wants_remarks(settings))
        query_announce(board, rows);
    struct report_request request = {.dataset = pipeline_enrich(pipeline),
                                     .filter = pipeline->searched ? NULL : filter,
                                     .findings = &settings->findings,
                                     .remarks_only = wants_remarks(settings),
                                     .threads = pipeline->threads};
    bool built = request.dataset && report_build(report, &request);
    return pipeline_end_reducing(pipeline) && built;
}

static int read_and_print(const struct invocation *call, const struct remark_filter *filter,
                          const struct row_request *rows)
{
    const struct query_settings *settings = call->settings;
    struct pipeline_request request = {
        .settings = &settings->pipeline,
        .paths = call->operands,
        .fallback = INPUT_REMARKS_YAML,
        .options[INPUT_OBJECT] = settings->llvm_compatible,
        .search = wants_remarks(settings) ? filter : NULL,
        .may_split = true,
        .bounded = BOUNDED_TABLES,
    };
    struct pipeline pipeline;
    struct report report = {0};
    struct error err = {0};
    int status = EXIT_NOTHING_PRODUCED;
    if (pipeline_run(&pipeline, &request, call) &&
        build_report(&report, &pipeline, settings, filter, rows)) {
        bool printed = print_rows(settings, &report, filter, rows, &err);
        if (!depot_ok(&pipeline.work.depot)) // a listing is read from there
            complain("%s", pipeline.work.err.what);
        else if (printed)
            status = pipeline_complain(&pipeline, false);
    }
    if (error_is_set(&err))
        usage_error(call->command, "%s", err.what);
    report_free(&report);
    pipeline_close(&pipeline);
    return status;
}

static int run(const struct invocation *call)
{
    static const char *const formats[ROW_FORMAT_COUNT] = {"text", "jsonl", "csv"};
    const struct query_settings *settings = call->settings;
    struct error err = {0};
    size_t format = ROWS_TEXT;
    if (settings->format && !option_choose("--format", bytes_of(settings->format), formats,
                                           ROW_FORMAT_COUNT, &format, &err))
        return usage_error(call->command, "%s", err.what);
    if (wants_remarks(settings) && settings->sort && !query_can_sort_remarks(settings->sort, &err))
        return usage_error(call->command, "%s", err.what);
    struct remark_filter *filter = remark_filter_new(&settings->filter, &err);
    if (!filter)
        return usage_error(call->command, "%s", err.what);
    struct row_request rows = {(enum row_format)format, settings->sort,
                               settings->limit.given ? settings->limit.value : UINT64_MAX,
                               print_result};
    int status = read_and_print(call, filter, &rows);
    remark_filter_free(filter);
    return status;
}

const struct command query_command = {
    .name = "query",
    .operands = "PATH...",
    .summary = "Print matching remarks, or any other table, as text, JSON Lines or CSV.",
    .settings_size = sizeof(struct query_settings),
    .groups = {{&group, 0},
               {&filter_options, FIELD(filter)},
               {&findings_options, FIELD(findings)},
               {&pipeline_options, FIELD(pipeline)}},
    .run = run,
};
