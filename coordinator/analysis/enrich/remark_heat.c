#include "coordinator/analysis/enrich/remark_heat.h"

#include "coordinator/analysis/enrich/heat_notes.h"
#include "coordinator/merge/board.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// What everyone is told of the profile.
enum { HEAT_EXISTS = 1, HEAT_IS_RECORDED = 2, HEAT_HAS_LINES = 4 };

enum { FUNCTIONS_KNOWN, FUNCTIONS_RUN, TALLY_COUNT };

struct estimating {
    const struct remark_table *table;
    uint64_t traits;
    struct heat_notes notes;
    uint64_t *file_keys;                    // by string
    bool *about_loops;                      // by topic
    bool *has_remarks;                      // by string
    const struct function_heat **functions; // by string
};

// Whether its remarks stand at the start of a loop, and are about all of it.
static bool is_about_loop(const struct remark_table *table, const struct remark_topic *topic)
{
    struct bytes pass = remark_string(table, topic->pass), name = remark_string(table, topic->name);
    return bytes_starts_with(pass, BYTES("loop")) || bytes_starts_with(pass, BYTES("vect")) ||
           bytes_starts_with(name, BYTES("Loop")) || bytes_equal(pass, BYTES("transform-warning"));
}

static bool is_about_all_spills(const struct remark_table *table, const struct remark *remark)
{
    return bytes_equal(remark_string(table, remark_topic_of(table, remark)->name),
                       BYTES("SpillReloadCopies"));
}

static void survey(struct estimating *work)
{
    const struct remark_table *table = work->table;
    uint32_t strings = interner_count(&table->strings);
    work->file_keys = memory_zeroed(strings, sizeof *work->file_keys);
    work->about_loops = memory_zeroed(table->topics.count, sizeof *work->about_loops);
    work->has_remarks = memory_zeroed(strings, sizeof *work->has_remarks);
    work->functions = memory_zeroed(strings, sizeof *work->functions);
    for (size_t i = 0; i < table->files.count; i++)
        work->file_keys[table->files.items[i]] =
            hash_bytes(remark_string(table, table->files.items[i]));
    for (size_t i = 0; i < table->topics.count; i++)
        work->about_loops[i] = is_about_loop(table, &table->topics.items[i]);
    for (size_t i = 0; i < table->rows.count; i++)
        work->has_remarks[table->rows.items[i].function] = true;
}

static bool begins_line(const struct remark_table *table, size_t row)
{
    const struct remark *remark = &table->rows.items[row];
    return !row || remark->place.file != remark[-1].place.file ||
           remark->place.line != remark[-1].place.line;
}

static void ask(struct estimating *work)
{
    const struct remark_table *table = work->table;
    for (uint32_t id = 0; id < interner_count(&table->strings); id++)
        if (work->has_remarks[id])
            heat_notes_ask_function(&work->notes, id);
    bool recorded = work->traits & HEAT_IS_RECORDED, has_loop = false;
    for (size_t i = 0; work->traits & HEAT_HAS_LINES && i < table->rows.count; i++) {
        struct remark_place place = table->rows.items[i].place;
        if (place.file == REMARK_NO_FILE)
            continue;
        has_loop = has_loop && !begins_line(table, i);
        if (!recorded && begins_line(table, i))
            heat_notes_ask_line(&work->notes, work->file_keys[place.file], place.line);
        if (has_loop || !(has_loop = work->about_loops[table->rows.items[i].topic]))
            continue;
        if (recorded)
            heat_notes_ask_loop(&work->notes, work->file_keys[place.file], place.line);
        else
            heat_notes_ask_line(&work->notes, work->file_keys[place.file], place.line + 1);
    }
}

// The function's lines from this one on.
static const struct line_heat *lines_from(const struct function_heat *function,
                                          const struct line_heat *line)
{
    return function->lines +
           COUNT_BEFORE(function->line_count, i, line_heat_compare(&function->lines[i], line) < 0);
}

// How often a line ran in the function, if it ran `line->count` times in all.
static uint64_t count_in(const struct function_heat *function, const struct line_heat *line)
{
    const struct line_heat *found = lines_from(function, line);
    if (found < function->lines + function->line_count && found->file_key == line->file_key &&
        found->line == line->line)
        return found->count;
    // The line of a callee that the profiled build did not inline here.
    return number_min(line->count, function->peak);
}

static uint64_t estimate(const struct estimating *work, const struct function_heat *function,
                         const struct remark *remark)
{
    struct remark_place place = remark->place;
    struct line_heat line = {
        .file_key = place.file == REMARK_NO_FILE ? 0 : work->file_keys[place.file], place.line};
    if (heat_notes_line(&work->notes, line.file_key, line.line, &line.count))
        return count_in(function, &line);
    if (!function->has_lines)
        return function->peak;
    if (!place.line || !place.column || is_about_all_spills(work->table, remark))
        return function->entries;
    // A line without samples did not run, unless it has no code, as `do {` and `for (;;)` have not.
    if (!work->about_loops[remark->topic])
        return 0;
    heat_notes_line(&work->notes, line.file_key, ++line.line, &line.count);
    return count_in(function, &line);
}

// The samples that a remark is about: those of its loop, of its function, or else of its line.
static struct line_heat recorded_for(const struct estimating *work,
                                     const struct function_heat *function,
                                     const struct remark *remark)
{
    struct remark_place place = remark->place;
    if (!(work->traits & HEAT_HAS_LINES) || is_about_all_spills(work->table, remark))
        return (struct line_heat){.count = function->total, .out_of_line = function->total};
    if (place.file == REMARK_NO_FILE || !place.line)
        return (struct line_heat){0};
    struct line_heat sum = {.file_key = work->file_keys[place.file], place.line};
    uint32_t last = work->about_loops[remark->topic]
                        ? heat_notes_end_of_loop(&work->notes, sum.file_key, place.line)
                        : place.line;
    for (const struct line_heat *line = lines_from(function, &sum);
         line < function->lines + function->line_count && line->file_key == sum.file_key &&
         line->line <= last;
         line++) {
        sum.count = number_add(sum.count, line->hosted ? line->count : 0);
        sum.out_of_line = number_add(sum.out_of_line, line->out_of_line);
    }
    return sum;
}

static void find_functions(struct estimating *work, uint64_t tally[TALLY_COUNT])
{
    for (uint32_t id = 0; id < interner_count(&work->table->strings); id++) {
        const struct function_heat *function = work->functions[id] =
            work->has_remarks[id] ? heat_notes_function(&work->notes, id) : NULL;
        tally[FUNCTIONS_KNOWN] += function != NULL;
        tally[FUNCTIONS_RUN] +=
            function && (function->self || function->entries ||
                         (work->traits & HEAT_IS_RECORDED && function->has_lines));
    }
}

static void estimate_all(struct remark_heat *result, const struct estimating *work)
{
    const struct remark_table *table = work->table;
    result->estimates = memory_zeroed(table->rows.count, sizeof *result->estimates);
    if (work->traits & HEAT_IS_RECORDED)
        result->out_of_line_samples = memory_zeroed(table->rows.count, sizeof *result->estimates);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        const struct function_heat *function = work->functions[remark->function];
        if (function && result->out_of_line_samples) {
            struct line_heat samples = recorded_for(work, function, remark);
            result->estimates[i] = samples.count;
            result->out_of_line_samples[i] = samples.out_of_line;
        } else if (function) {
            result->estimates[i] = estimate(work, function, remark);
        }
    }
}

// False if there is no profile.
static bool exchange(struct estimating *work, const struct dataset *dataset)
{
    struct profile_heat heat;
    profile_heat_build(&heat, dataset);
    work->traits = board_announce_number(dataset->board, NEWS_HEAT,
                                         (heat.kind ? HEAT_EXISTS : 0) |
                                             (heat.recorded ? HEAT_IS_RECORDED : 0) |
                                             (heat.has_lines ? HEAT_HAS_LINES : 0));
    if (work->traits)
        survey(work);
    if (work->traits && (!dataset->board || board_listens(dataset->board))) {
        ask(work);
        heat_notes_tell(&work->notes, &heat);
    }
    profile_heat_free(&heat);
    return work->traits;
}

static bool conclude(struct remark_heat *result, struct estimating *work,
                     const struct dataset *dataset)
{
    uint64_t tally[TALLY_COUNT] = {0};
    find_functions(work, tally);
    board_add_all(dataset->board, NOTE_HEAT, tally, TALLY_COUNT);
    if (!board_meet(dataset->board))
        return false;
    board_take_all(dataset->board, NOTE_HEAT, tally, TALLY_COUNT);
    result->fit = tally[FUNCTIONS_RUN] ? PROFILE_FITS : PROFILE_MISSES;
    if (tally[FUNCTIONS_KNOWN] && !dataset->census[CENSUS_RECORDED])
        estimate_all(result, work);
    return true;
}

bool remark_heat_estimate(struct remark_heat *result, const struct dataset *dataset)
{
    const struct remark_table *table = dataset->tables[TABLE_REMARKS];
    const uint64_t *census = dataset->census;
    struct estimating work = {table, .notes = {dataset->board, .remarks = table}};
    *result = (struct remark_heat){0};
    // An abridged build brings its estimates along.
    if (!census[CENSUS_ROWS] || census[CENSUS_ESTIMATED] ||
        (census[CENSUS_RECORDED] && census[CENSUS_HOT]) || !exchange(&work, dataset))
        return true;
    bool met = board_meet(dataset->board) && conclude(result, &work, dataset);
    heat_notes_free(&work.notes);
    free(work.file_keys);
    free(work.about_loops);
    free(work.has_remarks);
    free(work.functions);
    return met;
}
