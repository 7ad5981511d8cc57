#include "coordinator/analysis/diff/metric_diff.h"

#include "coordinator/analysis/diff/partners.h"
#include "coordinator/analysis/diff/readings.h"
#include "coordinator/analysis/diff/time_noise.h"
#include "coordinator/analysis/profile/profile_overlap.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <assert.h>
#include <math.h>

struct comparing {
    struct metric_diff *diff;
    const struct dataset *const *datasets;
    const struct partners *partners;
    const struct depot *depot;
};

static void match_names(struct matching *matching, const struct readings *readings)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < readings[side].count; i++)
            matching_offer(matching, side, i, hash_bytes(readings[side].items[i].name));
    matching_settle(matching);
}

// A short compile's trace names its source only on a slow day.
static void share_sources(const struct matching *matching, const struct readings *readings)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < readings[side].count; i++)
            if (!readings[side].items[i].file.size && !matching_is_single(matching, side, i))
                readings[side].items[i].file =
                    readings[side_other(side)].items[matching->partners[side][i]].file;
}

// By the path of the trace or timer file, and then by the source.
static void match_compiles(struct matching *matching, const struct readings *readings)
{
    for (int by_source = 0; by_source <= 1; by_source++) {
        struct interner paths[SIDE_COUNT] = {0};
        uint32_t *ids[SIDE_COUNT];
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            const struct reading *items = readings[side].items;
            ids[side] = memory_alloc(readings[side].count, sizeof *ids[side]);
            for (size_t i = 0; i < readings[side].count; i++)
                ids[side][i] =
                    interner_add(&paths[side], by_source ? items[i].file : items[i].name);
        }
        struct matching files;
        matching_of_paths(&files, paths);
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            for (size_t i = 0; i < readings[side].count; i++)
                if (!by_source || readings[side].items[i].file.size)
                    matching_offer(matching, side, i,
                                   matching_common_number(&files, side, ids[side][i]));
            interner_free(&paths[side]);
            free(ids[side]);
        }
        matching_settle(matching);
        matching_free(&files);
    }
    share_sources(matching, readings);
}

struct shifting {
    struct metric_change *change;
    enum metric metric;
    ARRAY(struct shift) times; // of all files that both builds compiled
};

// Either may be NULL.
static void add_shift(void *context, const struct reading *before, const struct reading *now)
{
    struct shifting *work = context;
    enum metric metric = work->metric;
    const struct reading *named = now ? now : before;
    assert(named);
    if (!(before && now) && metric != METRIC_SIZE && metric != METRIC_STALENESS &&
        metric != METRIC_COUNTERS)
        return;
    struct shift shift = {named->name, named->file, named->line, .present = {before, now},
                          .values = {before ? before->value : 0, now ? now->value : 0}};
    double old_value = (double)shift.values[OLD], new_value = (double)shift.values[NEW];
    double badness = new_value - old_value;
    if (metric_wants_more(metric))
        badness *= -(double)number_max(named->extent, 1);
    else if (metric == METRIC_COUNTERS) // neither direction is better
        badness = fabs(badness) / sqrt(old_value + new_value + 1);
    if (metric == METRIC_COMPILE_TIME)
        array_push(&work->times, shift);
    else if (shift.values[OLD] != shift.values[NEW])
        shifts_add(&work->change->shifts, &shift, badness);
}

static void add_shifts(struct shifting *work)
{
    if (metric_is_by_function(work->metric)) {
        function_readings_pair(work->change->of_functions, add_shift, work);
        return;
    }
    const struct readings *readings = work->change->readings;
    struct matching matching;
    matching_init(&matching, readings[OLD].count, readings[NEW].count);
    (work->metric == METRIC_COMPILE_TIME ? match_compiles : match_names)(&matching, readings);
    const struct reading *before = readings[OLD].items, *now = readings[NEW].items;
    for (size_t i = 0; i < readings[OLD].count; i++)
        add_shift(work, &before[i],
                  matching_is_single(&matching, OLD, i) ? NULL : &now[matching.partners[OLD][i]]);
    for (size_t i = 0; i < readings[NEW].count; i++)
        if (matching_is_single(&matching, NEW, i))
            add_shift(work, NULL, &now[i]);
    matching_free(&matching);
}

static void add_overlaps(struct metric_diff *diff, const struct dataset *const *datasets)
{
    struct metric_change *change = &diff->metrics[METRIC_OVERLAP];
    struct profile_overlaps overlaps = {0};
    profile_overlaps_build(&overlaps, datasets[OLD], datasets[NEW]);
    change->totals[OLD] = WHOLE_SHARE;
    change->totals[NEW] = overlaps.count ? WHOLE_SHARE : 0; // profiles of different kinds
    for (size_t i = 0; i < overlaps.count; i++) {
        struct bytes kind = bytes_of(overlaps.items[i].kind);
        uint64_t similarity = overlaps.items[i].similarity;
        add_shift(&(struct shifting){change, .metric = METRIC_OVERLAP},
                  &(struct reading){kind, BYTES(""), .value = WHOLE_SHARE},
                  &(struct reading){kind, BYTES(""), .value = similarity});
        change->totals[NEW] = number_min(change->totals[NEW], similarity);
    }
    array_free(&overlaps);
}

static void take_side(void *context, size_t side)
{
    struct comparing *work = context;
    readings_take(work->diff->metrics, side, work->datasets[side], work->partners, work->depot,
                  &work->diff->arenas[side]);
}

static void compare_metric(void *context, size_t metric)
{
    struct comparing *work = context;
    struct metric_change *change = &work->diff->metrics[metric];
    struct shifting shifting = {change, .metric = metric};
    shifts_begin(&change->shifts, work->depot);
    change->has_total = metric != METRIC_COUNTERS;
    if (metric_is_compared(change) && metric == METRIC_OVERLAP)
        add_overlaps(work->diff, work->datasets);
    else if (metric_is_compared(change))
        add_shifts(&shifting);
    memcpy(change->judged, change->totals, sizeof change->judged);
    if (metric == METRIC_COMPILE_TIME)
        work->diff->time_noise =
            time_noise_remove(change, shifting.times.items, shifting.times.count);
    array_free(&shifting.times);
    shifts_finish(&change->shifts);
}

void metric_diff_build(struct metric_diff *diff, const struct dataset *const datasets[SIDE_COUNT],
                       const struct partners *partners, const struct depot *depot, unsigned threads)
{
    *diff = (struct metric_diff){0};
    struct comparing work = {diff, datasets, partners, depot};
    // Each pile that is being filled or read takes a part of the memory.
    if (depot)
        threads = (unsigned)number_min(threads, SIDE_COUNT);
    parallel_for(SIDE_COUNT, threads, take_side, &work);
    parallel_for(METRIC_COUNT, threads, compare_metric, &work);
}

void metric_diff_free(struct metric_diff *diff)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            function_readings_free(&diff->metrics[metric].of_functions[side]);
            array_free(&diff->metrics[metric].readings[side]);
        }
        shifts_free(&diff->metrics[metric].shifts);
    }
    arena_free(&diff->arenas[OLD]);
    arena_free(&diff->arenas[NEW]);
}
