#include "coordinator/analysis/diff/metric_diff.h"

#include "coordinator/analysis/diff/partners.h"
#include "coordinator/analysis/diff/readings.h"
#include "coordinator/analysis/diff/time_noise.h"
#include "coordinator/analysis/profile/profile_overlap.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

#include <assert.h>
#include <math.h>

struct comparing {
    struct metric_diff *diff;
    const struct dataset *const *datasets;
    const struct partners *partners;
};

// What a function's reading is known by.
struct label {
    uint64_t name;    // a hash of its stable name
    uint32_t file;    // an id in its side's paths
    bool is_original; // the stable name is the name itself
};

static struct label *label_functions(const struct readings *readings, struct interner *paths,
                                     const struct renames *renames)
{
    struct label *labels = memory_alloc(readings->count, sizeof *labels);
    struct buffer stable = {0};
    for (size_t i = 0; i < readings->count; i++, stable.size = 0) {
        const struct reading *reading = &readings->items[i];
        stable_name_add(&stable, reading->name);
        bool same_file = i && bytes_equal(reading->file, reading[-1].file);
        labels[i] =
            (struct label){renames_apply(renames, hash_bytes(buffer_bytes(&stable))),
                           same_file ? labels[i - 1].file : interner_add(paths, reading->file),
                           bytes_equal(buffer_bytes(&stable), reading->name)};
    }
    buffer_free(&stable);
    return labels;
}

static uint64_t name_and_file(const struct label *label, const struct matching *files,
                              enum side side)
{
    return hash_mix(label->name, matching_common_number(files, side, label->file));
}

// Lambdas that share a stable name pair in order of line, if there are as many as before.
static void offer_in_order(struct matching *matching, enum side side,
                           const struct readings *readings, const struct label *labels,
                           const struct matching *files)
{
    struct sort_entry *order = sort_entries_new(readings->count);
    for (size_t i = 0; i < readings->count; i++)
        order[i].key = readings->items[i].line;
    sort_by_key(order, readings->count);
    for (size_t i = 0; i < readings->count; i++)
        order[i].key = name_and_file(&labels[order[i].id], files, side);
    sort_by_key(order, readings->count);
    for (size_t first = 0, end = 0; first < readings->count; first = end) {
        while (end < readings->count && order[end].key == order[first].key)
            end++;
        for (size_t i = first; i < end; i++)
            matching_offer(matching, side, order[i].id,
                           hash_mix(hash_mix(order[i].key, end - first), i - first));
    }
    free(order);
}

static void match_by_stem(struct matching *matching, const struct readings *readings)
{
    struct buffer stem = {0};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < readings[side].count; i++, stem.size = 0)
            if (matching_is_single(matching, side, i) &&
                stable_name_add_without_parameters(&stem, readings[side].items[i].name))
                matching_offer(matching, side, i, hash_bytes(buffer_bytes(&stem)));
    matching_settle(matching);
    buffer_free(&stem);
}

static void match_functions(struct matching *matching, const struct readings *readings,
                            const struct renames *renames)
{
    struct interner paths[SIDE_COUNT] = {0};
    struct label *labels[SIDE_COUNT] = {label_functions(&readings[OLD], &paths[OLD], renames),
                                        label_functions(&readings[NEW], &paths[NEW], renames)};
    struct matching files;
    matching_of_paths(&files, paths);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        offer_in_order(matching, side, &readings[side], labels[side], &files);
    matching_settle(matching);
    // Then a function whose clones came or went, and one that moved to another file.
    for (int any_file = 0; any_file <= 1; any_file++) {
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            for (size_t i = 0; i < readings[side].count; i++)
                if (any_file)
                    matching_offer(matching, side, i, labels[side][i].name);
                else if (labels[side][i].is_original)
                    matching_offer(matching, side, i,
                                   name_and_file(&labels[side][i], &files, side));
        matching_settle(matching);
    }
    match_by_stem(matching, readings);
    matching_free(&files);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        interner_free(&paths[side]);
        free(labels[side]);
    }
}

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

static void add_shift(struct metric_change *change, enum metric metric,
                      const struct reading *before, const struct reading *now)
{
    const struct reading *named = now ? now : before;
    assert(named);
    struct shift shift = {named->name, named->file, named->line, .present = {before, now},
                          .values = {before ? before->value : 0, now ? now->value : 0}};
    double old_value = (double)shift.values[OLD], new_value = (double)shift.values[NEW];
    shift.badness = new_value - old_value;
    if (metric_wants_more(metric))
        shift.badness *= -(double)number_max(named->extent, 1);
    else if (metric == METRIC_COUNTERS) // neither direction is better
        shift.badness = fabs(shift.badness) / sqrt(old_value + new_value + 1);
    if (shift.values[OLD] != shift.values[NEW] || metric == METRIC_COMPILE_TIME)
        array_push(&change->shifts, shift);
}

static void add_shifts(struct metric_change *change, enum metric metric,
                       const struct renames *renames)
{
    const struct readings *readings = change->readings;
    struct matching matching;
    matching_init(&matching, readings[OLD].count, readings[NEW].count);
    if (metric == METRIC_COMPILE_TIME)
        match_compiles(&matching, readings);
    else if (metric == METRIC_COUNTERS || metric == METRIC_PROFILE_TOTAL)
        match_names(&matching, readings);
    else
        match_functions(&matching, readings, renames);

    const struct reading *before = readings[OLD].items, *now = readings[NEW].items;
    bool singles_count =
        metric == METRIC_SIZE || metric == METRIC_STALENESS || metric == METRIC_COUNTERS;
    for (size_t i = 0; i < readings[OLD].count; i++) {
        if (!matching_is_single(&matching, OLD, i))
            add_shift(change, metric, &before[i], &now[matching.partners[OLD][i]]);
        else if (singles_count)
            add_shift(change, metric, &before[i], NULL);
    }
    for (size_t i = 0; singles_count && i < readings[NEW].count; i++)
        if (matching_is_single(&matching, NEW, i))
            add_shift(change, metric, NULL, &now[i]);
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
        struct bytes kind = arena_copy(&diff->arenas[NEW], bytes_of(overlaps.items[i].kind));
        uint64_t similarity = overlaps.items[i].similarity;
        add_shift(change, METRIC_OVERLAP, &(struct reading){kind, BYTES(""), .value = WHOLE_SHARE},
                  &(struct reading){kind, BYTES(""), .value = similarity});
        change->totals[NEW] = number_min(change->totals[NEW], similarity);
    }
    array_free(&overlaps);
}

static int compare_shifts(const void *left, const void *right, void *context)
{
    (void)context;
    const struct shift *a = left, *b = right;
    int order = (a->badness < b->badness) - (a->badness > b->badness);
    order = order ? order : bytes_compare(a->name, b->name);
    order = order ? order : bytes_compare(a->file, b->file);
    order = order ? order : number_compare(a->line, b->line);
    return order ? order : number_compare(a->values[OLD], b->values[OLD]);
}

static void take_side(void *context, size_t side)
{
    struct comparing *work = context;
    readings_take(work->diff->metrics, side, work->datasets[side], work->partners->roster,
                  &work->diff->arenas[side]);
}

static void compare_metric(void *context, size_t metric)
{
    struct comparing *work = context;
    struct metric_change *change = &work->diff->metrics[metric];
    change->has_total = metric != METRIC_COUNTERS;
    if (metric_is_compared(change) && metric == METRIC_OVERLAP)
        add_overlaps(work->diff, work->datasets);
    else if (metric_is_compared(change))
        add_shifts(change, metric, &work->partners->renames);
    memcpy(change->judged, change->totals, sizeof change->judged);
    if (metric == METRIC_COMPILE_TIME)
        work->diff->time_noise = time_noise_remove(change);
    sort_items(change->shifts.items, change->shifts.count, sizeof *change->shifts.items,
               compare_shifts, NULL);
}

void metric_diff_build(struct metric_diff *diff, const struct dataset *const datasets[SIDE_COUNT],
                       const struct partners *partners, unsigned threads)
{
    *diff = (struct metric_diff){0};
    struct comparing work = {diff, datasets, partners};
    parallel_for(SIDE_COUNT, threads, take_side, &work);
    parallel_for(METRIC_COUNT, threads, compare_metric, &work);
}

void metric_diff_free(struct metric_diff *diff)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        array_free(&diff->metrics[metric].readings[OLD]);
        array_free(&diff->metrics[metric].readings[NEW]);
        array_free(&diff->metrics[metric].shifts);
    }
    arena_free(&diff->arenas[OLD]);
    arena_free(&diff->arenas[NEW]);
}
