#include "coordinator/analysis/diff/gaps.h"

#include "coordinator/analysis/diff/last_seen.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/problem_table.h"

#include <inttypes.h>

const char *gap_kind_name(enum gap_kind kind)
{
    static const char *const names[GAP_KIND_COUNT] = {"damaged", "missing", "deleted", "added"};
    return names[kind];
}

struct gap *gaps_add(struct gaps *gaps, enum gap_kind kind, enum side side, struct bytes path,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    array_push(&gaps->rows,
               (struct gap){kind, side, arena_copy(&gaps->arena, path),
                            .message = arena_vprintf(&gaps->arena, format, arguments)});
    va_end(arguments);
    return array_last(&gaps->rows);
}

static void add_damaged(struct gaps *gaps, enum side side, const struct build *build)
{
    const struct problem_table *problems = build->dataset->tables[TABLE_PROBLEMS];
    struct buffer description = {0};
    for (size_t i = 0; i < problem_table_damaged(problems); i++, description.size = 0) {
        problem_describe(&problems->rows.items[i], &description);
        gaps_add(gaps, GAP_DAMAGED, side, bytes_of(problems->rows.items[i].path),
                 "damaged in the %s build: %s", side_name(side), buffer_text(&description))
            ->spares_totals = build->last_seen && build->last_seen->has_totals;
    }
    buffer_free(&description);
}

// What the old build lacks is `old_kind`: a team may start to collect it any night.
static void check_kind(struct gaps *gaps, const bool present[SIDE_COUNT], enum gap_kind old_kind,
                       uint32_t tables, const char *what)
{
    enum side lacking = present[OLD] ? NEW : OLD;
    if (present[OLD] != present[NEW])
        gaps_add(gaps, lacking == NEW ? GAP_MISSING : old_kind, lacking, BYTES(""),
                 "the %s build has no %s, so those were not compared", side_name(lacking), what)
            ->tables = tables;
}

static void check_kinds(struct gaps *gaps, const struct remark_diff *remarks,
                        const struct metric_change *metrics)
{
    bool any[SIDE_COUNT], emitted[SIDE_COUNT], optimized[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        any[side] = remarks->roster.sides[side].uses;
        emitted[side] = remarks->roster.sides[side].uses & FUNCTION_EMITTED;
        optimized[side] = remarks->roster.sides[side].uses & FUNCTION_OPTIMIZED;
    }
    check_kind(gaps, any, GAP_MISSING, CODE_TABLES, "remarks");
    if (any[OLD] && any[NEW])
        check_kind(gaps, emitted, GAP_ADDED, CODE_TABLES,
                   "remarks from code generation (with LTO, the link writes them)");
    if (any[OLD] && any[NEW] && !(emitted[NEW] && optimized[OLD]))
        check_kind(gaps, optimized, GAP_ADDED, CODE_TABLES, "remarks from the optimizer");
    check_kind(gaps, metrics[METRIC_SIZE].present, GAP_ADDED, CODE_TABLES, "object files");
    if (metric_is_compared(&metrics[METRIC_SIZE]))
        check_kind(gaps, metrics[METRIC_COVERAGE].present, GAP_ADDED, CODE_TABLES,
                   "variables in its DWARF");
    check_kind(gaps, metrics[METRIC_OVERLAP].present, GAP_ADDED, PROFILE_TABLES, "profiles");
    check_kind(gaps, metrics[METRIC_COUNTERS].present, GAP_ADDED, 1 << TABLE_COUNTERS, "counters");
    check_kind(gaps, metrics[METRIC_COMPILE_TIME].present, GAP_ADDED, TIME_TABLES, "compile times");
}

static void add_short_run(struct gaps *gaps, const char *what, const uint64_t values[SIDE_COUNT],
                          uint32_t tables)
{
    enum { SHORTFALL = 5 }; // far beyond what a faster machine or program makes of the same work
    if (values[NEW] < values[OLD] / SHORTFALL)
        gaps_add(gaps, GAP_MISSING, NEW, BYTES(""),
                 "%s is %" PRIu64 " in the new build, and was %" PRIu64
                 ": did the workload end early?",
                 what, values[NEW], values[OLD])
            ->tables = tables;
}

// A profile of a run that died says that hot code is cold. The compiler may have had it even if the
// inputs do not.
static void check_profiles(struct gaps *gaps, const struct remark_diff *remarks,
                           const struct metric_change *totals)
{
    for (struct shift_walk walk = {.shifts = &totals->shifts}; shifts_next(&walk);)
        add_short_run(gaps, "the profile's total", walk.shift.values, PROFILE_TABLES);
    const struct roster_side *sides = remarks->roster.sides;
    const uint64_t hottest[SIDE_COUNT] = {sides[OLD].hottest_recorded, sides[NEW].hottest_recorded};
    if (sides[NEW].any_recorded && !metric_is_compared(totals) && !gaps_spoil_totals(gaps, NEW))
        add_short_run(gaps, "the hotness of the hottest remark", hottest, CODE_TABLES);
}

static int compare_gaps(const void *left, const void *right, void *context)
{
    (void)context;
    const struct gap *a = left, *b = right;
    int order = number_compare(a->kind, b->kind);
    order = order ? order : number_compare(b->side, a->side);
    order = order ? order : bytes_compare(a->path, b->path);
    return order ? order : strcmp(a->message, b->message);
}

void gaps_find(struct gaps *gaps, const struct build builds[SIDE_COUNT],
               const struct remark_diff *remarks, const struct metric_diff *metrics)
{
    *gaps = (struct gaps){0};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        add_damaged(gaps, side, &builds[side]);
    check_kinds(gaps, remarks, metrics->metrics);
    gaps_find_in_units(gaps, builds, remarks, metrics);
    check_profiles(gaps, remarks, &metrics->metrics[METRIC_PROFILE_TOTAL]);
    sort_items(gaps->rows.items, gaps->rows.count, sizeof *gaps->rows.items, compare_gaps, NULL);
}

bool gaps_spoil_totals(const struct gaps *gaps, enum side side)
{
    for (size_t i = 0; i < gaps->rows.count; i++)
        if (gap_is_open(&gaps->rows.items[i]) && gaps->rows.items[i].side == side &&
            !gaps->rows.items[i].spares_totals)
            return true;
    return false;
}

void gaps_free(struct gaps *gaps)
{
    array_free(&gaps->rows);
    arena_free(&gaps->arena);
}
