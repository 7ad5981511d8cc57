#include "coordinator/analysis/diff/readings.h"

#include "coordinator/analysis/compile/compile_times.h"
#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/analysis/profile/staleness.h"
#include "proto/model/object/function_table.h"
#include "proto/model/object/location_rows.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

struct taking {
    struct metric_change *metrics;
    enum side side;
    const struct dataset *dataset;
    const struct renames *renames;
    const struct depot *depot;
    struct arena *arena;
};

static void count(const struct taking *work, enum metric metric, uint64_t value)
{
    struct metric_change *change = &work->metrics[metric];
    change->present[work->side] = true;
    uint64_t *total = &change->totals[work->side];
    *total = metric == METRIC_STACK ? number_max(*total, value) : number_add(*total, value);
}

static void add(const struct taking *work, enum metric metric, struct reading reading)
{
    struct metric_change *change = &work->metrics[metric];
    if (metric_is_by_function(metric))
        function_readings_add(&change->of_functions[work->side], &reading, work->renames,
                              work->depot);
    else
        array_push(&change->readings[work->side], reading);
    count(work, metric, reading.value);
}

static void take_sizes(const struct taking *work)
{
    for (struct function_reader reader = {.table = work->dataset->tables[TABLE_FUNCTIONS]};
         function_reader_next(&reader);)
        for (const struct function *row = reader.rows.items; row <= array_last(&reader.rows); row++)
            if (function_has_own_code(row))
                add(work, METRIC_SIZE,
                    (struct reading){row->name, row->file, row->line, .value = row->size});
}

static void take_frame(void *context, const struct roster_frame *frame)
{
    struct taking *work = context;
    if (!frame->has_stack)
        return;
    if (frame->settled) {
        count(work, METRIC_STACK, frame->stack);
        count(work, METRIC_SPILLS, frame->spills);
        return;
    }
    struct reading reading = {frame->name, frame->file, frame->line, .value = frame->stack};
    add(work, METRIC_STACK, reading);
    reading.value = frame->spills;
    add(work, METRIC_SPILLS, reading);
}

static uint64_t share_covered(struct coverage coverage)
{
    return coverage.scope_bytes ? (uint64_t)((long double)coverage.covered_bytes * WHOLE_SHARE /
                                             (long double)coverage.scope_bytes)
                                : 0;
}

static void take_coverage(const struct taking *work)
{
    const struct location_table *table = work->dataset->tables[TABLE_LOCATIONS];
    struct location_rows *rows = location_rows_open(table, RANKING_FUNCTIONS);
    for (const struct location_row *row; (row = location_rows_next(rows));)
        if (row->coverage.scope_bytes)
            add(work, METRIC_COVERAGE,
                (struct reading){row->name, row->file, (uint32_t)row->line,
                                 share_covered(row->coverage), row->coverage.scope_bytes});
    location_rows_close(rows);
    work->metrics[METRIC_COVERAGE].totals[work->side] =
        share_covered(location_totals_coverage(&table->totals));
}

static void take_profiles(const struct taking *work)
{
    const struct sample_table *samples = work->dataset->tables[TABLE_SAMPLES];
    const struct instr_table *instrumented = work->dataset->tables[TABLE_INSTRUMENTATION];
    for (uint32_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        if (samples->profiles[kind].present)
            add(work, METRIC_PROFILE_TOTAL,
                (struct reading){bytes_of(sample_kind_name(kind)), BYTES(""),
                                 .value = sample_profile_total(&samples->profiles[kind])});
    for (size_t i = 0; i < instrumented->profiles.count; i++) {
        const struct instr_profile *profile = &instrumented->profiles.items[i];
        struct count_summary summary;
        count_summary_of_kind(&summary, instrumented, i);
        add(work, METRIC_PROFILE_TOTAL,
            (struct reading){bytes_of(instr_kind_name(profile->flags, work->arena)), BYTES(""),
                             .value = summary.sum});
    }
    work->metrics[METRIC_OVERLAP].present[work->side] =
        work->metrics[METRIC_PROFILE_TOTAL].present[work->side];

    struct staleness staleness = {0};
    staleness_build(&staleness, work->dataset);
    for (size_t i = 0; i < staleness.functions.count; i++)
        add(work, METRIC_STALENESS,
            (struct reading){staleness.functions.items[i].name, BYTES(""),
                             .value = staleness.functions.items[i].samples});
    work->metrics[METRIC_STALENESS].present[work->side] = staleness.known;
    work->metrics[METRIC_STALENESS].totals[work->side] = staleness_share(&staleness);
    staleness_free(&staleness);
}

static void take_compiles(const struct taking *work)
{
    struct compile_facts facts;
    compile_facts_build(&facts, work->dataset);
    const struct stat_table *table = facts.counters.table;
    for (size_t i = 0; i < facts.counters.totals.count; i++) {
        const struct stat_sum *sum = &facts.counters.totals.items[i].all;
        char *name =
            arena_printf(work->arena, "%.*s.%.*s", BYTES_FORMAT(stat_string(table, sum->group)),
                         BYTES_FORMAT(stat_string(table, sum->name)));
        add(work, METRIC_COUNTERS,
            (struct reading){bytes_of(name), BYTES(""), .value = sum->values[0]});
    }
    for (size_t i = 0; i < facts.times.files.count; i++) {
        const struct compile_time *time = &facts.times.files.items[i];
        add(work, METRIC_COMPILE_TIME,
            (struct reading){time->path, time->source, .value = time->total_us});
    }
    compile_facts_free(&facts);
}

void readings_take(struct metric_change metrics[METRIC_COUNT], enum side side,
                   const struct dataset *dataset, const struct partners *partners,
                   const struct depot *depot, struct arena *arena)
{
    struct taking work = {metrics, side, dataset, &partners->renames, depot, arena};
    take_sizes(&work);
    roster_each_frame(partners->roster, side, take_frame, &work);
    take_coverage(&work);
    take_profiles(&work);
    take_compiles(&work);
}
