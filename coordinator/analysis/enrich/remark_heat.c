#include "coordinator/analysis/enrich/remark_heat.h"

#include "coordinator/analysis/enrich/profile_heat.h"
#include "coordinator/analysis/enrich/recording_heat.h"
#include "coordinator/merge/board.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_table.h"

// The rows of profile_heat.lines for one source line.
struct line_rows {
    size_t first, end;
    uint64_t count;
};

static struct line_rows rows_of(const struct profile_heat *heat, const struct remark_table *table,
                                struct remark_place place)
{
    struct line_rows rows = {0};
    if (place.file != REMARK_NO_FILE)
        rows.first =
            profile_heat_find_line(heat, remark_string(table, place.file), place.line, &rows.end);
    for (size_t i = rows.first; i < rows.end; i++)
        rows.count = number_add(rows.count, heat->lines.items[i].count);
    return rows;
}

bool remark_topic_is_about_loop(const struct remark_table *table, const struct remark_topic *topic)
{
    struct bytes pass = remark_string(table, topic->pass), name = remark_string(table, topic->name);
    return bytes_starts_with(pass, BYTES("loop")) || bytes_starts_with(pass, BYTES("vect")) ||
           bytes_starts_with(name, BYTES("Loop")) || bytes_equal(pass, BYTES("transform-warning"));
}

// How often a line that has a record ran in the function.
static uint64_t count_in(const struct profile_heat *heat, const struct function_heat *function,
                         struct line_rows rows)
{
    uint32_t index = (uint32_t)(function - heat->functions.items);
    for (size_t i = rows.first; i < rows.end; i++)
        if (heat->lines.items[i].function == index)
            return heat->lines.items[i].count;
    struct inlined_heat sum = {0};
    if (profile_heat_count_inlined(heat, index, rows.first, rows.end, &sum))
        return sum.count;
    // The line of a callee that the profiled build did not inline here.
    return number_min(rows.count, function->peak);
}

static bool is_about_function(const struct remark_table *table, const struct remark *remark)
{
    struct bytes name = remark_string(table, remark_topic_of(table, remark)->name);
    return !remark->place.line || !remark->place.column ||
           bytes_equal(name, BYTES("SpillReloadCopies"));
}

static uint64_t estimate(const struct profile_heat *heat, const struct function_heat *function,
                         const struct remark_table *table, const struct remark *remark,
                         struct line_rows rows)
{
    if (!function)
        return 0;
    if (rows.first < rows.end)
        return count_in(heat, function, rows);
    if (!function->has_lines)
        return function->peak;
    if (is_about_function(table, remark))
        return function->entries;
    // A line without samples did not run, unless it has no code, as `do {` and `for (;;)` have not.
    if (!remark_topic_is_about_loop(table, remark_topic_of(table, remark)))
        return 0;
    struct remark_place next = {remark->place.file, remark->place.line + 1, 0};
    return count_in(heat, function, rows_of(heat, table, next));
}

enum { FUNCTIONS_KNOWN, FUNCTIONS_RUN, TALLY_COUNT };

// By string.
static const struct function_heat **find_functions(const struct profile_heat *heat,
                                                   const struct remark_table *table,
                                                   uint64_t tally[TALLY_COUNT])
{
    const struct function_heat **functions =
        memory_zeroed(interner_count(&table->strings), sizeof *functions);
    bool *sought = memory_zeroed(interner_count(&table->strings), sizeof *sought);
    for (size_t i = 0; i < table->rows.count; i++) {
        uint32_t name = table->rows.items[i].function;
        if (sought[name])
            continue;
        sought[name] = true;
        const struct function_heat *function = functions[name] =
            profile_heat_function(heat, table, name);
        tally[FUNCTIONS_KNOWN] += function != NULL;
        tally[FUNCTIONS_RUN] += function && (function->self || function->entries ||
                                             (heat->recorded && function->has_lines));
    }
    free(sought);
    return functions;
}

static void estimate_all(struct remark_heat *result, const struct profile_heat *heat,
                         const struct remark_table *table, const struct function_heat **functions)
{
    uint64_t *estimates = result->estimates = memory_alloc(table->rows.count, sizeof *estimates);
    if (heat->recorded)
        result->out_of_line_samples = memory_alloc(table->rows.count, sizeof *estimates);
    struct line_rows rows = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        if (heat->recorded) {
            struct inlined_heat samples =
                recording_heat_of_remark(heat, functions[remark->function], table, remark);
            estimates[i] = samples.count;
            result->out_of_line_samples[i] = samples.out_of_line;
            continue;
        }
        if (!i || remark->place.file != remark[-1].place.file ||
            remark->place.line != remark[-1].place.line)
            rows = rows_of(heat, table, remark->place);
        estimates[i] = estimate(heat, functions[remark->function], table, remark, rows);
    }
}

// False if there is no profile.
static bool obtain_heat(struct profile_heat *heat, const struct dataset *dataset)
{
    struct buffer encoded = {0};
    profile_heat_build(heat, dataset);
    if (dataset->board && heat->kind)
        profile_heat_encode(heat, &encoded);
    struct bytes news = board_announce(dataset->board, NEWS_HEAT, buffer_bytes(&encoded));
    buffer_free(&encoded);
    if (board_is_partitions(dataset->board) && news.size)
        profile_heat_decode(heat, news);
    return heat->kind || news.size;
}

bool remark_heat_estimate(struct remark_heat *result, const struct dataset *dataset)
{
    const struct remark_table *table = dataset->tables[TABLE_REMARKS];
    const uint64_t *census = dataset->census;
    struct profile_heat heat;
    *result = (struct remark_heat){0};
    // An abridged build brings its estimates along.
    if (!census[CENSUS_ROWS] || census[CENSUS_ESTIMATED] ||
        (census[CENSUS_RECORDED] && census[CENSUS_HOT]) || !obtain_heat(&heat, dataset))
        return true;
    uint64_t tally[TALLY_COUNT] = {0};
    const struct function_heat **functions = find_functions(&heat, table, tally);
    board_add_all(dataset->board, NOTE_HEAT, tally, TALLY_COUNT);
    bool met = board_meet(dataset->board);
    board_take_all(dataset->board, NOTE_HEAT, tally, TALLY_COUNT);
    result->fit = tally[FUNCTIONS_RUN] ? PROFILE_FITS : PROFILE_MISSES;
    if (tally[FUNCTIONS_KNOWN] && !census[CENSUS_RECORDED])
        estimate_all(result, &heat, table, functions);
    free(functions);
    profile_heat_free(&heat);
    return met;
}
