#include "coordinator/analysis/diff/readings.h"

#include "coordinator/analysis/compile/compile_times.h"
#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/analysis/profile/staleness.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "proto/model/object/location_rows.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

struct taking {
    struct metric_change *metrics;
    enum side side;
    const struct dataset *dataset;
    struct arena *arena;
    struct id_map path_ids;
    ARRAY(struct bytes) paths; // by those; they are in the arena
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
    array_push(&work->metrics[metric].readings[work->side], reading);
    count(work, metric, reading.value);
}

static struct bytes keep_path(struct taking *work, struct bytes path)
{
    uint32_t id = id_map_add(&work->path_ids, hash_bytes(path));
    if (id == work->paths.count)
        array_push(&work->paths, arena_copy(work->arena, path));
    return work->paths.items[id];
}

static void take_sizes(const struct taking *work)
{
    const struct function_table *table = work->dataset->tables[TABLE_FUNCTIONS];
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct function *row = &table->rows.items[i];
        if (row->size && !row->alias)
            add(work, METRIC_SIZE,
                (struct reading){row->name, row->file, row->line, .value = row->size});
    }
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
    struct reading reading = {arena_copy(work->arena, frame->name), keep_path(work, frame->file),
                              frame->line, .value = frame->stack};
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

static void add_coverage(const struct taking *work, struct reading reading,
                         struct coverage coverage)
{
    reading.value = share_covered(coverage);
    reading.extent = coverage.scope_bytes;
    if (coverage.scope_bytes)
        add(work, METRIC_COVERAGE, reading);
}

static int compare_readings(const void *left, const void *right, void *context)
{
    (void)context;
    const struct reading *a = left, *b = right;
    return COMPARE_NAME_FILE_LINE(a, b);
}

// The rows of shards do not last, but the table of functions has their names too.
static void take_coverage_of_shards(struct taking *work, const struct location_table *table)
{
    struct location_rows *rows = location_rows_open(table, RANKING_FUNCTIONS);
    for (const struct location_row *row; (row = location_rows_next(rows));) {
        if (!row->coverage.scope_bytes)
            continue;
        const struct function *known =
            function_table_find(work->dataset->tables[TABLE_FUNCTIONS], row->name);
        add_coverage(work,
                     (struct reading){known ? known->name : arena_copy(work->arena, row->name),
                                      keep_path(work, row->file), .line = (uint32_t)row->line},
                     row->coverage);
    }
    location_rows_close(rows);
    struct readings *readings = &work->metrics[METRIC_COVERAGE].readings[work->side];
    sort_items(readings->items, readings->count, sizeof *readings->items, compare_readings, NULL);
}

static void take_coverage(struct taking *work)
{
    const struct location_table *table = work->dataset->tables[TABLE_LOCATIONS];
    if (table->shards)
        take_coverage_of_shards(work, table);
    for (size_t i = 0; i < table->functions.count; i++) {
        const struct location_function *row = &table->functions.items[i];
        add_coverage(work, (struct reading){row->name, row->file, .line = row->line},
                     row->coverage);
    }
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
        count_summary_of_records(&summary, profile, instr_profile_is_context_sensitive(profile));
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
            (struct reading){arena_copy(work->arena, staleness.functions.items[i].name), BYTES(""),
                             .value = staleness.functions.items[i].samples});
    work->metrics[METRIC_STALENESS].present[work->side] = staleness.known;
    work->metrics[METRIC_STALENESS].totals[work->side] = staleness_share(&staleness);
    staleness_free(&staleness);
}

static void take_counters(const struct taking *work)
{
    const struct stat_table *table = work->dataset->tables[TABLE_COUNTERS];
    struct stat_totals totals = {0};
    stat_totals_build(&totals, table);
    for (size_t i = 0; i < totals.totals.count; i++) {
        const struct stat_sum *sum = &totals.totals.items[i];
        char *name =
            arena_printf(work->arena, "%.*s.%.*s", BYTES_FORMAT(stat_string(table, sum->group)),
                         BYTES_FORMAT(stat_string(table, sum->name)));
        add(work, METRIC_COUNTERS,
            (struct reading){bytes_of(name), BYTES(""), .value = sum->values[0]});
    }
    stat_totals_free(&totals);
}

static void take_compile_times(const struct taking *work)
{
    struct stat_totals timers = {0};
    struct compile_times times = {0};
    stat_totals_build(&timers, work->dataset->tables[TABLE_TIMERS]);
    compile_times_build(&times, work->dataset->tables[TABLE_TRACES], &timers);
    for (size_t i = 0; i < times.files.count; i++) {
        const struct compile_time *time = &times.files.items[i];
        add(work, METRIC_COMPILE_TIME,
            (struct reading){time->path, time->source, .value = time->total_us});
    }
    compile_times_free(&times);
    stat_totals_free(&timers);
}

void readings_take(struct metric_change metrics[METRIC_COUNT], enum side side,
                   const struct dataset *dataset, const struct roster *roster, struct arena *arena)
{
    struct taking work = {metrics, side, dataset, .arena = arena};
    take_sizes(&work);
    roster_each_frame(roster, side, take_frame, &work);
    take_coverage(&work);
    take_profiles(&work);
    take_counters(&work);
    take_compile_times(&work);
    id_map_free(&work.path_ids);
    array_free(&work.paths);
}
