// Where the compiler's time goes, and what it counted.
#include "coordinator/report/views/compile_sheets.h"
#include "coordinator/report/views/llvm_stats.h"
#include "coordinator/report/views/view.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

static uint64_t time_in_phases(const struct compile_time *time)
{
    uint64_t sum = 0;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        sum = number_add(sum, time->phase_us[phase]);
    return sum;
}

static void add_phases(struct sheet_list *sheets, const struct compile_facts *facts)
{
    static const struct column columns[] = {
        {"phase", "Phase", COLUMN_TEXT, NULL},
        {"time_us", "Time", COLUMN_MICROSECONDS, NULL},
        {"share", "Share", COLUMN_PERCENT, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "compile_phases",
        .section = COMPILE_SECTION,
        .title = "Time by phase",
        .note = "Wall time added over all compiles, each counted once.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_SHARES,
        .chart_column = 1,
        .brief_rows = PHASE_COUNT + 1,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    if (!facts->times.files.count)
        return;
    uint64_t other = 0;
    for (size_t i = 0; i < facts->times.files.count; i++) {
        const struct compile_time *file = &facts->times.files.items[i];
        other =
            number_add(other, file->total_us - number_min(file->total_us, time_in_phases(file)));
    }
    uint64_t whole = number_add(time_in_phases(&facts->sum), other);
    for (enum phase phase = 0; phase <= PHASE_COUNT; phase++) {
        uint64_t time = phase < PHASE_COUNT ? facts->sum.phase_us[phase] : other;
        sheet_add_row(sheet,
                      cell_text(bytes_of(phase < PHASE_COUNT ? phase_title(phase) : "Other")),
                      cell_number(time), cell_share(time, whole));
    }
}

static void add_files(struct sheet_list *sheets, const struct compile_facts *facts)
{
    static const struct column columns[] = {
        {"file", "File", COLUMN_PATH, NULL},
        {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
        {"frontend_us", "Front end", COLUMN_MICROSECONDS, NULL},
        {"optimizer_us", "Optimizer", COLUMN_MICROSECONDS, NULL},
        {"codegen_us", "Code generation", COLUMN_MICROSECONDS, NULL},
        {"input", "Read from", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "compile_files",
        .section = COMPILE_SECTION,
        .title = "Slowest files",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 10,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    link_traced_files(sheet, 0, facts->traces);
    for (size_t i = 0; i < facts->times.files.count; i++) {
        const struct compile_time *file = &facts->times.files.items[i];
        sheet_add_row(sheet, cell_text(file->source.size ? file->source : file->path),
                      cell_number(file->total_us), cell_number(file->phase_us[PHASE_FRONTEND]),
                      cell_number(file->phase_us[PHASE_OPTIMIZER]),
                      cell_number(file->phase_us[PHASE_CODEGEN]), cell_text(file->path));
    }
}

void link_traced_files(struct sheet *sheet, size_t column, const struct trace_table *traces)
{
    bool any_source = false;
    for (size_t i = 0; i < traces->traces.count; i++)
        any_source |= trace_string(traces, traces->traces.items[i].source).size > 0;
    if (!any_source)
        return;
    size_t count = sheet->layout.column_count;
    struct column *columns = arena_alloc(&sheet->arena, count, sizeof *columns);
    memcpy(columns, sheet->layout.columns, count * sizeof *columns);
    columns[column].type = COLUMN_SOURCE;
    sheet->layout.columns = columns;
}

struct bytes traced_file(const struct trace_table *traces, struct bytes path)
{
    const struct trace *all = traces->traces.items;
    for (size_t at = COUNT_BEFORE(traces->traces.count, i,
                                  bytes_compare(trace_string(traces, all[i].path), path) < 0);
         at < traces->traces.count && bytes_equal(trace_string(traces, all[at].path), path); at++)
        if (trace_string(traces, all[at].source).size)
            return trace_string(traces, all[at].source);
    return path;
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    const struct compile_facts *facts = &report->compiles;
    add_phases(sheets, facts);
    add_files(sheets, facts);
    pass_sheets_add(sheets, facts, report->dataset->depot);
    front_end_sheets_add(sheets, facts->traces, report->dataset->depot);
    timer_sheets_add(sheets, &facts->timers);
    counter_sheets_add(sheets, &facts->counters);
}

static void summarize_stats(struct json_writer *json, const char *key,
                            const struct stat_totals *totals)
{
    const struct stat_table *table = totals->table;
    uint64_t tables = 0, repeated = 0, torn = 0, stray = 0;
    for (size_t i = 0; i < table->blocks.count; i++) {
        const struct stat_block *block = &table->blocks.items[i];
        tables += block->row_count > 0;
        repeated += totals->twins[i] != STAT_NO_TWIN;
        torn = number_add(torn, block->torn_rows);
        stray = number_add(stray, block->stray_rows);
    }
    json_begin_object(json, key);
    json_uint(json, "distinct", totals->totals.count);
    json_uint(json, "tables", tables);
    json_uint(json, "repeated_tables", repeated);
    json_uint(json, "rows", totals->printed_rows);
    json_uint(json, "torn_rows", torn);
    json_uint(json, "stray_rows", stray);
    json_end_object(json);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct compile_facts *facts = &report->compiles;
    uint64_t events = 0, traced_us = 0;
    for (size_t i = 0; i < facts->traces->traces.count; i++) {
        events = number_add(events, facts->traces->traces.items[i].events);
        traced_us = number_add(traced_us, facts->traces->traces.items[i].total_us);
    }
    json_begin_object(json, "compile");
    json_uint(json, "compiles", facts->times.files.count);
    json_uint(json, "total_us", facts->sum.total_us);
    json_uint(json, "frontend_us", facts->sum.phase_us[PHASE_FRONTEND]);
    json_uint(json, "optimizer_us", facts->sum.phase_us[PHASE_OPTIMIZER]);
    json_uint(json, "codegen_us", facts->sum.phase_us[PHASE_CODEGEN]);
    json_uint(json, "traces", facts->traces->traces.count);
    json_uint(json, "traced_us", traced_us);
    json_uint(json, "events", events);
    summarize_stats(json, "timers", &facts->timers);
    summarize_stats(json, "counters", &facts->counters);
    json_end_object(json);
}

static void export(const struct report *report, struct output_folder *folder)
{
    const struct compile_facts *facts = &report->compiles;
    if (facts->counters.table->blocks.count || facts->timers.table->blocks.count) {
        struct buffer text = {0};
        llvm_stats_write(&facts->counters, &facts->timers, &text);
        output_folder_write(folder, "llvm-stats.json", buffer_bytes(&text));
        buffer_free(&text);
    }
}

const struct view compile_view = {.build = build, .summarize = summarize, .export = export};
