#include "coordinator/analysis/enrich/function_times.h"
#include "coordinator/print/ranker.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/views/compile_sheets.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#define LISTED_RUNS \
    "A trace lists only runs longer than -ftime-trace-granularity, 500 microseconds unless set."

// A file or a function in which a pass ran.
struct place {
    struct bytes name;
    uint64_t self_ns, runs;
};

// The costliest so far, in order. Each owns its name.
struct places {
    ARRAY(struct place) list;
};

struct pass {
    struct place all;      // of the runs that are listed, without what they ran in turn
    uint64_t whole_ns;     // of every run, as far as the inputs tell
    bool lacks_short_runs; // traces list it, but give no total for it
    struct places files, functions;
    struct place file; // the latest, which may still grow
    struct buffer file_name;
};

struct passes {
    struct interner names;
    ARRAY(struct pass) list; // by name, until sorted
};

static struct pass *pass_named(struct passes *passes, struct bytes name)
{
    uint32_t id = interner_add(&passes->names, name);
    if (id == passes->list.count)
        array_push(&passes->list, (struct pass){.all.name = interner_get(&passes->names, id)});
    return &passes->list.items[id];
}

static void add_to(struct place *sum, struct place place)
{
    sum->self_ns = number_add(sum->self_ns, place.self_ns);
    sum->runs = number_add(sum->runs, place.runs);
}

static int compare_places(const void *left, const void *right, void *context)
{
    (void)context;
    const struct place *a = left, *b = right;
    int order = number_compare(b->self_ns, a->self_ns);
    order = order ? order : bytes_compare(a->name, b->name);
    return order ? order : number_compare(a->runs, b->runs);
}

static void offer_place(struct places *places, struct place place)
{
    size_t count = places->list.count,
           at = COUNT_BEFORE(count, i, compare_places(&places->list.items[i], &place, NULL) <= 0);
    if (at == COMPILE_DETAIL_ROWS)
        return;
    if (count == COMPILE_DETAIL_ROWS)
        free((char *)places->list.items[--count].name.data);
    struct place *items = array_reserve(&places->list, count + 1);
    memmove(&items[at + 1], &items[at], (count - at) * sizeof *items);
    items[at] = place;
    items[at].name.data = memory_copy(place.name.data, place.name.size, 1);
    places->list.count = count + 1;
}

static void end_file(struct pass *pass)
{
    if (pass->file.name.data)
        offer_place(&pass->files, pass->file);
    pass->file = (struct place){0};
}

// One file's rows come together.
static void add_file(struct pass *pass, struct place file)
{
    add_to(&pass->all, file);
    if (!pass->file.name.data || !bytes_equal(pass->file.name, file.name)) {
        end_file(pass);
        pass->file_name.size = 0;
        buffer_add(&pass->file_name, file.name);
        pass->file.name = buffer_bytes(&pass->file_name);
    }
    add_to(&pass->file, file);
}

static struct place place_of(struct bytes name, const struct cost_row *cost)
{
    return (struct place){name, number_multiply(cost->self_us, 1000), cost->count};
}

// Whether one of the compiler's totals is that of a pass, though no run was long enough to list.
static bool names_a_pass(struct bytes activity)
{
    return timer_is_ir_pass(activity) && bytes_ends_with(activity, BYTES("Pass")) &&
           !bytes_starts_with(activity, BYTES("Run")) && !timer_is_wrapper(activity);
}

// A trace has a total for each IR pass, but only one for all passes of code generation.
static void gather_totals(struct passes *passes, const struct trace_table *traces)
{
    for (size_t i = 0; i < passes->list.count; i++) {
        passes->list.items[i].whole_ns = passes->list.items[i].all.self_ns;
        passes->list.items[i].lacks_short_runs = true;
    }
    for (struct cost_reader costs = cost_reader_open(traces, COST_ACTIVITY);
         cost_reader_next(&costs);) {
        struct bytes name = costs.row.name;
        uint32_t id;
        if (!interner_find(&passes->names, name, &id) && !names_a_pass(name))
            continue;
        struct pass *pass = pass_named(passes, name);
        pass->whole_ns = number_max(pass->whole_ns, number_multiply(costs.row.total_us, 1000));
        pass->lacks_short_runs = false;
    }
}

static void gather_traces(struct passes *passes, const struct trace_table *traces)
{
    for (struct cost_reader costs = cost_reader_open(traces, COST_PASS_IN_FILE);
         cost_reader_next(&costs);)
        add_file(pass_named(passes, costs.row.name),
                 place_of(traced_file(traces, costs.row.context), &costs.row));
    for (struct cost_reader costs = cost_reader_open(traces, COST_PASS_IN_FUNCTION);
         cost_reader_next(&costs);)
        offer_place(&pass_named(passes, costs.row.name)->functions,
                    place_of(costs.row.context, &costs.row));
}

// Every other group of timers overlaps the passes.
static void gather_timers(struct passes *passes, const struct stat_table *table,
                          const bool *untraced)
{
    struct stat_reader reader = {.table = table};
    for (size_t b = 0; b < table->blocks.count; b++) {
        struct stat_rows rows = untraced[b] ? stat_reader_get(&reader, b) : (struct stat_rows){0};
        for (size_t i = 0; i < rows.count; i++) {
            struct bytes name = stat_string(table, rows.items[i].name);
            if (!bytes_equal(stat_string(table, rows.items[i].group), BYTES("pass")) ||
                timer_is_wrapper(name))
                continue;
            struct pass *pass = pass_named(passes, name);
            uint64_t wall = stat_rows_values(rows, i)[MEASURE_WALL];
            add_file(pass, (struct place){stat_string(table, table->blocks.items[b].path), wall,
                                          rows.items[i].count});
            pass->whole_ns = number_add(pass->whole_ns, wall);
        }
    }
    stat_reader_free(&reader);
}

static int compare_passes(const void *left, const void *right, void *context)
{
    const struct pass *a = left, *b = right;
    int order = number_compare(b->whole_ns, a->whole_ns);
    return order ? order : compare_places(&a->all, &b->all, context);
}

// Returns the name of the costliest.
static struct bytes add_places(struct sheet *sheet, const struct pass *pass, struct places *places)
{
    struct bytes costliest = BYTES("");
    for (size_t i = 0; i < places->list.count; i++) {
        const struct place *place = &places->list.items[i];
        struct bytes name = arena_copy(&sheet->arena, place->name);
        sheet_add_row(sheet, cell_text(pass->all.name), cell_text(name),
                      cell_number(timer_microseconds(place->self_ns)),
                      cell_share(place->self_ns, pass->all.self_ns), cell_number(place->runs));
        costliest = i ? costliest : name;
        free((char *)place->name.data);
    }
    array_free(&places->list);
    return costliest;
}

static const struct column pass_columns[] = {
    {"pass", "Pass", COLUMN_TEXT, "pass_files"},
    {"phase", "Phase", COLUMN_TEXT, NULL},
    {"total_us", "Time", COLUMN_MICROSECONDS, NULL},
    {"share", "Of the build", COLUMN_PERCENT, NULL},
    {"counted", "Counts", COLUMN_TEXT, NULL},
    {"self_us", "Self time listed", COLUMN_MICROSECONDS, NULL},
    {"runs", "Runs listed", COLUMN_COUNT, NULL},
    {"costliest_file", "Costs most in", COLUMN_PATH, NULL},
    {"costliest_function", "Costs most on", COLUMN_SYMBOL, NULL},
};

static const struct sheet_layout pass_layout = {
    .name = "passes",
    .section = COMPILE_SECTION,
    .title = "Passes by time",
    .columns = pass_columns,
    .column_count = COUNT_OF(pass_columns),
    .chart = CHART_BARS,
    .chart_column = 2,
    .details_if = 1 << 6, // runs
    .brief_rows = 10,
};

static const struct column pass_file_columns[] = {
    {"pass", "Pass", COLUMN_TEXT, "pass_functions"},
    {"file", "File", COLUMN_PATH, NULL},
    {"self_us", "Self time listed", COLUMN_MICROSECONDS, NULL},
    {"share", "Of the pass's", COLUMN_PERCENT, NULL},
    {"runs", "Runs listed", COLUMN_COUNT, NULL},
};

static const struct sheet_layout pass_file_layout = {
    .name = "pass_files",
    .section = COMPILE_SECTION,
    .title = "Files in which a pass costs most",
    .note = "At most 50 for each pass. " LISTED_RUNS,
    .columns = pass_file_columns,
    .column_count = COUNT_OF(pass_file_columns),
};

static const struct column pass_function_columns[] = {
    {"pass", "Pass", COLUMN_TEXT, NULL},
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"self_us", "Self time listed", COLUMN_MICROSECONDS, NULL},
    {"share", "Of the pass's", COLUMN_PERCENT, NULL},
    {"runs", "Runs listed", COLUMN_COUNT, NULL},
};

static const struct sheet_layout pass_function_layout = {
    .name = "pass_functions",
    .section = COMPILE_SECTION,
    .title = "Functions on which a pass costs most",
    .note = "At most 50 for each pass, and none for a pass over a whole file. " LISTED_RUNS,
    .columns = pass_function_columns,
    .column_count = COUNT_OF(pass_function_columns),
};

static const char *describe_passes(struct arena *arena, uint64_t build_us, bool traced)
{
    struct buffer time = {0};
    format_number(&time, COLUMN_MICROSECONDS, build_us);
    const char *note = arena_printf(
        arena, "Shares are of the build's %s. %s", buffer_text(&time),
        traced ? "Time is the compiler's own total, with the analyses that the pass ran, so "
                 "rows overlap. " LISTED_RUNS " It has no totals for code generation's passes, "
                 "which count only those long runs."
               : "The times are from the compiler's timers.");
    buffer_free(&time);
    return note;
}

static void add_passes(struct sheet_list *sheets, struct passes *passes,
                       const struct trace_table *traces, uint64_t build_us)
{
    struct sheet *sheet = sheet_list_add(sheets, &pass_layout);
    struct sheet *files = sheet_list_add(sheets, &pass_file_layout);
    struct sheet *functions = sheet_list_add(sheets, &pass_function_layout);
    sort_items(passes->list.items, passes->list.count, sizeof *passes->list.items, compare_passes,
               NULL);
    struct place all = {0};
    for (size_t i = 0; i < passes->list.count; i++)
        add_to(&all, passes->list.items[i].all);
    // Timers may come without their compile's, and a link's passes run on many threads.
    build_us = number_max(build_us, timer_microseconds(all.self_ns));
    sheet->layout.note = describe_passes(&sheet->arena, build_us, traces->traces.count);
    link_traced_files(files, 1, traces);
    for (size_t i = 0; i < passes->list.count; i++) {
        struct pass *pass = &passes->list.items[i];
        pass->all.name = arena_copy(&sheet->arena, pass->all.name);
        end_file(pass);
        buffer_free(&pass->file_name);
        struct bytes file = add_places(files, pass, &pass->files);
        struct bytes function = add_places(functions, pass, &pass->functions);
        enum phase phase = timer_is_ir_pass(pass->all.name) ? PHASE_OPTIMIZER : PHASE_CODEGEN;
        sheet_add_row(sheet, cell_text(pass->all.name), cell_text(bytes_of(phase_title(phase))),
                      cell_number(timer_microseconds(pass->whole_ns)),
                      cell_share(timer_microseconds(pass->whole_ns), build_us),
                      cell_text(pass->lacks_short_runs ? BYTES("long runs") : BYTES("all runs")),
                      cell_number(timer_microseconds(pass->all.self_ns)),
                      cell_number(pass->all.runs), cell_text(file), cell_text(function));
    }
}

static void add_function(void *context, const struct function_time *time)
{
    struct ranker *rows = context;
    buffer_add_uleb(&rows->key, function_time_total(time));
    ranker_add_row(rows, cell_text(time->name), cell_number(function_time_total(time)),
                   cell_number(time->optimizer_us), cell_number(time->codegen_us));
}

static void add_functions(struct sheet_list *sheets, const struct trace_table *traces,
                          const struct depot *depot)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, NULL},
        {"total_us", "Compile time", COLUMN_MICROSECONDS, NULL},
        {"optimizer_us", "Optimizer", COLUMN_MICROSECONDS, NULL},
        {"codegen_us", "Code generation", COLUMN_MICROSECONDS, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "compile_functions",
        .section = COMPILE_SECTION,
        .title = "Slowest functions",
        .note = "Over all files that compile the function, without the front end.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 5,
    };
    struct ranker rows = ranker_begin(sheet_list_add(sheets, &layout), "N", depot);
    function_times_each(traces, add_function, &rows);
    ranker_end(&rows);
}

void pass_sheets_add(struct sheet_list *sheets, const struct compile_facts *facts,
                     const struct depot *depot)
{
    const struct trace_table *traces = facts->traces;
    struct passes passes = {0};
    gather_traces(&passes, traces);
    gather_totals(&passes, traces);
    gather_timers(&passes, facts->timers.table, facts->times.untraced);
    add_passes(sheets, &passes, traces, facts->sum.total_us);
    interner_free(&passes.names);
    array_free(&passes.list);
    add_functions(sheets, traces, depot);
}
