// Headers, templates, functions and files that take a large share of a build's compile time.
#include "coordinator/analysis/findings/finders.h"

#include "coordinator/analysis/compile/compile_times.h"
#include "coordinator/analysis/enrich/function_times.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>

enum {
    MOST_OF_A_CAUSE = SLOWEST_FUNCTIONS,
    LEAST_US = 100000,
    FEWEST_FILES = 4, // before one of them can be said to hold up the rest
};

struct expense {
    enum cause_id cause;
    struct bytes subject, function;
    struct bytes file;
    uint64_t us, count;
    uint64_t direct_count; // of a header: how often a source file included it itself
};

struct expenses {
    ARRAY(struct expense) rows;
    uint64_t total_us;
    struct arena *texts;
};

static bool is_large(const struct expenses *expenses, uint64_t us, uint64_t percent)
{
    return us >= number_max(LEAST_US, expenses->total_us / 100 * percent);
}

// Keeps what takes at least `percent` of the build.
static void offer(struct expenses *expenses, struct expense expense, uint64_t percent)
{
    if (is_large(expenses, expense.us, percent))
        array_push(&expenses->rows, expense);
}

// Only headers that are slow where a source file includes them itself: the others are part of
// those. The figures are the header's whole, as in its table. Both kinds are in order of name.
static void offer_headers(struct expenses *expenses, const struct trace_table *traces)
{
    struct cost_reader headers = cost_reader_open(traces, COST_HEADER);
    bool has_header = cost_reader_next(&headers);
    for (struct cost_reader chains = cost_reader_open(traces, COST_INCLUDE_CHAIN);
         cost_reader_next(&chains);) {
        const struct cost_row *chain = &chains.row;
        if (chain->count < 2 || chain->context.size || !is_large(expenses, chain->total_us, 3))
            continue;
        while (has_header && bytes_compare(headers.row.name, chain->name) < 0)
            has_header = cost_reader_next(&headers);
        if (!has_header || !bytes_equal(headers.row.name, chain->name))
            continue;
        struct bytes path = arena_copy(expenses->texts, chain->name);
        array_push(&expenses->rows,
                   (struct expense){CAUSE_SLOW_HEADER, path, .file = path,
                                    .us = headers.row.total_us, .count = headers.row.count,
                                    .direct_count = chain->count});
    }
    while (has_header)
        has_header = cost_reader_next(&headers);
}

static void offer_templates(struct expenses *expenses, const struct trace_table *traces)
{
    for (struct cost_reader costs = cost_reader_open(traces, COST_TEMPLATE);
         cost_reader_next(&costs);)
        if (costs.row.count > 1 && bytes_equal(costs.row.context, BYTES("function")) &&
            is_large(expenses, costs.row.total_us, 2))
            array_push(&expenses->rows,
                       (struct expense){CAUSE_SLOW_TEMPLATE,
                                        arena_copy(expenses->texts, costs.row.name),
                                        .us = costs.row.total_us, .count = costs.row.count});
}

static void offer_functions(struct expenses *expenses, const struct trace_table *traces)
{
    struct slowest_functions slowest = function_times_slowest(traces, expenses->texts);
    for (const struct function_time *time = slowest.times; time < slowest.times + slowest.count;
         time++)
        offer(expenses,
              (struct expense){CAUSE_SLOW_FUNCTION, .function = time->name,
                               .us = function_time_total(time), .count = 1},
              5);
}

static void offer_files(struct expenses *expenses, const struct compile_times *times)
{
    if (times->files.count < FEWEST_FILES)
        return;
    // Twice a fair share, and at least a fifth.
    uint64_t percent = number_max(20, 200 / times->files.count);
    for (size_t i = 0; i < times->files.count; i++) {
        const struct compile_time *time = &times->files.items[i];
        offer(expenses,
              (struct expense){.cause = CAUSE_SLOW_FILE,
                               .subject = time->source.size ? time->source : time->path,
                               .file = time->source,
                               .us = time->total_us,
                               .count = 1},
              percent);
    }
}

static struct finding_place place_of(const struct findings_request *request,
                                     const struct expense *expense)
{
    const struct remark_table *remarks = request->dataset->tables[TABLE_REMARKS];
    struct finding_place place = {.function = expense->function, .file = expense->file};
    if (!expense->function.size || name_is_shared(remarks, expense->function))
        return place;
    struct function function =
        function_table_find(request->dataset->tables[TABLE_FUNCTIONS], expense->function);
    uint32_t id;
    if (function.file.size) {
        place.file = function.file;
        place.line = function.line;
    } else if (interner_find(&remarks->strings, expense->function, &id) &&
               request->ownership->homes[id].line) {
        place.file = remark_string(remarks, request->ownership->homes[id].file);
        place.line = request->ownership->homes[id].line;
    }
    return place;
}

static void add_expense(struct findings *findings, const struct findings_request *request,
                        const struct expense *expense, uint64_t total_us)
{
    struct finding *finding = findings_add(findings, expense->cause);
    finding->subject = expense->subject;
    finding->count = expense->count;
    finding->figure =
        findings_printf(findings, "%.2f s, %.0f%% of the compile time", (double)expense->us / 1e6,
                        100 * (double)expense->us / (double)number_max(total_us, expense->us));
    struct finding_place place = place_of(request, expense);
    if (expense->direct_count && expense->direct_count < expense->count)
        place.note = findings_printf(
            findings, "compiled %" PRIu64 " times, %" PRIu64 " of them through other headers",
            expense->count, expense->count - expense->direct_count);
    else if (expense->count > 1)
        place.note = findings_printf(findings, "compiled %" PRIu64 " times", expense->count);
    findings_add_place(findings, finding, place);
}

void findings_add_compile_time(struct findings *findings, const struct findings_request *request)
{
    const struct trace_table *traces = request->compiles->traces;
    struct expenses expenses = {.total_us = request->compiles->sum.total_us,
                                .texts = &findings->arena};
    offer_headers(&expenses, traces);
    offer_templates(&expenses, traces);
    offer_functions(&expenses, traces);
    offer_files(&expenses, &request->compiles->times);

    struct sort_entry *order = sort_entries_new(expenses.rows.count);
    for (size_t i = 0; i < expenses.rows.count; i++)
        order[i].key = ~expenses.rows.items[i].us;
    sort_by_key(order, expenses.rows.count);
    size_t taken[CAUSE_COUNT] = {0};
    for (size_t i = 0; i < expenses.rows.count; i++) {
        const struct expense *expense = &expenses.rows.items[order[i].id];
        if (taken[expense->cause]++ < MOST_OF_A_CAUSE)
            add_expense(findings, request, expense, expenses.total_us);
    }
    free(order);
    array_free(&expenses.rows);
}
