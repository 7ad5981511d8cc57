#include "coordinator/analysis/diff/abridge.h"

#include "coordinator/analysis/diff/wants.h"
#include "coordinator/merge/partition.h"
#include "coordinator/merge/snapshot_format.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

#define NO_COPY UINT32_MAX

// Every process holds all wants, in a sixteenth of its memory.
static uint64_t most_wants(const struct reduce_farm *farm)
{
    enum { MEMORY_PER_WANT = 512 };
    return farm->memory / MEMORY_PER_WANT / farm->grain;
}

// One build's partition.
struct listed {
    struct bytes label;
    size_t part;
    uint32_t copy; // NO_COPY if it is damaged
};

struct listing {
    ARRAY(struct listed) all; // by label
};

struct abridging {
    struct abridged *builds;
    size_t count;
    const struct reduce_farm *farm;
    struct listing *listings; // by build
    // Builds that have a partition alike share its copy in the work folder.
    struct id_map checksums;
    struct parcels copies;
    ARRAY(struct bytes) starts; // of the ranges
};

// The last of the remarks' parts has no rows, but where to look for sources.
static size_t part_with_sources(const struct snapshot *snapshot)
{
    size_t end = snapshot->parts.count;
    while (end && !snapshot_part_is(snapshot, end - 1, table_type_of(TABLE_REMARKS)->name))
        end--;
    return end - (end > 0);
}

static bool is_partition(const struct snapshot *snapshot, size_t part, size_t with_sources)
{
    return part < with_sources &&
           snapshot_part_is(snapshot, part, table_type_of(TABLE_REMARKS)->name);
}

static uint32_t copy_partition(struct abridging *work, struct snapshot *snapshot, size_t part,
                               struct buffer *copy)
{
    const struct depot *depot = work->farm->depot;
    copy->size = 0;
    if (!snapshot_copy_part(snapshot, part, copy))
        return NO_COPY;
    if (snapshot_part_is(snapshot, part + 1, PART_JOINS))
        snapshot_copy_part(snapshot, part + 1, copy);
    uint32_t id = id_map_add(&work->checksums, hash_bytes(buffer_bytes(copy)));
    if (id == work->copies.all.count)
        array_push(&work->copies.all,
                   depot->store(depot, PORT_STORED_PARTITION, 0, buffer_bytes(copy)));
    return id;
}

static void list_partitions(struct abridging *work, size_t build)
{
    struct snapshot *snapshot = work->builds[build].snapshot;
    struct buffer copy = {0};
    for (size_t part = 0, end = part_with_sources(snapshot); part < end; part++)
        if (is_partition(snapshot, part, end))
            array_push(&work->listings[build].all,
                       (struct listed){snapshot->parts.items[part].label, part,
                                       copy_partition(work, snapshot, part, &copy)});
    buffer_free(&copy);
}

// At the labels of the build that has most.
static void cut_ranges(struct abridging *work)
{
    const struct listing *most = work->listings;
    for (size_t i = 0; i < work->count; i++)
        most = work->listings[i].all.count > most->all.count ? &work->listings[i] : most;
    unsigned grain = work->farm->grain;
    uint64_t rows = PARTITION_USUAL_ROWS / grain;
    struct task_cutter cutter = {
        .limit = reduce_rows_per_task(work->farm, most->all.count * rows, grain)};
    array_push(&work->starts, BYTES(""));
    for (size_t i = 0; i < most->all.count; i++) {
        struct bytes label = most->all.items[i].label;
        if (task_cutter_begins(&cutter, hash_bytes(label), rows) && i &&
            bytes_compare(label, *array_last(&work->starts)) > 0)
            array_push(&work->starts, label);
    }
}

// Those of a listing that may have a name of the range, from the result up to `*end`. A label may
// be cut short, and a large function goes on in the next partition.
static size_t partitions_in(const struct abridging *work, const struct listing *listing,
                            size_t range, size_t *end)
{
    const struct listed *all = listing->all.items;
    const struct bytes *start = &work->starts.items[range];
    size_t before = COUNT_BEFORE(listing->all.count, i, bytes_compare(all[i].label, *start) < 0);
    *end = range + 1 == work->starts.count
               ? listing->all.count
               : COUNT_BEFORE(listing->all.count, i, bytes_compare(all[i].label, start[1]) < 0);
    return before - (before > 0);
}

// The terms are as range_open in abridge_tasks.c reads them. `copies` gets the order's inputs.
// Returns whether the builds differ in the range. One without remarks is compared with none.
static bool plan_range(const struct abridging *work, size_t range, struct reduce_order *order,
                       struct id_map *copies)
{
    struct interner versions = {0};
    struct buffer version = {0};
    for (size_t build = 0; build < work->count; build++, version.size = 0) {
        const struct listing *listing = &work->listings[build];
        for (size_t end, i = partitions_in(work, listing, range, &end); i < end; i++)
            if (listing->all.items[i].copy != NO_COPY)
                buffer_add_uleb(&version, id_map_add(copies, listing->all.items[i].copy));
        if (listing->all.count)
            interner_add(&versions, buffer_bytes(&version));
    }
    for (size_t i = 0; work->copies.all.count && i < copies->keys.count; i++)
        array_push(&order->inputs.all, work->copies.all.items[copies->keys.items[i]]);
    buffer_add_sized(&order->terms, work->starts.items[range]);
    buffer_add_sized(&order->terms,
                     range + 1 < work->starts.count ? work->starts.items[range + 1] : BYTES(""));
    buffer_add_uleb(&order->terms, most_wants(work->farm));
    buffer_add_uleb(&order->terms, callee_spacing(work->farm->grain) - 1);
    size_t count = interner_count(&versions);
    for (uint32_t i = 0; i < count; i++)
        buffer_add_sized(&order->terms, interner_get(&versions, i));
    interner_free(&versions);
    buffer_free(&version);
    return count > 1;
}

static bool any_has_objects(const struct abridging *work)
{
    for (size_t build = 0; build < work->count; build++)
        for (size_t part = 0; part < work->builds[build].snapshot->parts.count; part++)
            if (snapshot_part_is(work->builds[build].snapshot, part,
                                 table_type_of(TABLE_LOCATIONS)->name))
                return true;
    return false;
}

static struct parcel find_wants(const struct abridging *work, const struct reduce_order *orders,
                                const bool *differ, const struct rule_list *rules)
{
    const struct depot *depot = work->farm->depot;
    struct reduce_order *comparing = memory_zeroed(work->starts.count, sizeof *comparing);
    size_t count = 0;
    for (size_t i = 0; i < work->starts.count; i++)
        if (differ[i])
            comparing[count++] = orders[i];
    work->farm->run(work->farm, "compare", comparing, count);
    struct wants wants = {.has_objects = any_has_objects(work)};
    struct buffer content = {0};
    wants_add_globs(&wants, rules);
    for (size_t i = 0; i < count; i++) {
        struct cursor c =
            reduction_open(&(struct reduction){.inputs = comparing[i].outputs, .depot = *depot},
                           PORT_WANTS, &content);
        if (cursor_left(&c) && !wants.everything)
            wants_decode(&wants, &c);
        wants.everything |= wants.keys.keys.count > most_wants(work->farm);
        array_free(&comparing[i].outputs.all);
    }
    if (wants.everything)
        id_map_clear(&wants.keys);
    content.size = 0;
    wants_encode(&wants, &content);
    struct parcel parcel = depot->store(depot, PORT_WANTS, 0, buffer_bytes(&content));
    buffer_free(&content);
    wants_free(&wants);
    free(comparing);
    return parcel;
}

static void take_output(struct abridging *work, size_t build, const struct listed *partition,
                        const struct parcel *output)
{
    const struct depot *depot = work->farm->depot;
    if (output->port == PORT_SEGMENT) {
        array_push(&work->builds[build].remarks.all, *output);
        array_push(&work->builds[build].labels, partition->label);
        return;
    }
    if (output->port == PORT_CALLEES) {
        array_push(&work->builds[build].callees.all, *output);
        return;
    }
    struct buffer content = {0};
    struct bytes what = depot->load(depot, output, &content);
    struct error cause = {0};
    fail_with(&cause, "%.*s", BYTES_FORMAT(what));
    snapshot_note_damage(work->builds[build].snapshot, partition->part, &cause);
    buffer_free(&content);
}

// An output's key is the index of the input that it is from.
static void take_outputs(struct abridging *work, size_t range, const struct parcels *outputs,
                         const struct id_map *copies)
{
    for (size_t build = 0; build < work->count; build++) {
        const struct listing *listing = &work->listings[build];
        for (size_t end, i = partitions_in(work, listing, range, &end); i < end; i++) {
            uint32_t input;
            bool was_read = id_map_find(copies, listing->all.items[i].copy, &input);
            for (size_t at = 0; was_read && at < outputs->all.count; at++)
                if (outputs->all.items[at].key == input)
                    take_output(work, build, &listing->all.items[i], &outputs->all.items[at]);
        }
    }
}

static void run_stages(struct abridging *work, const struct rule_list *rules)
{
    size_t count = work->starts.count;
    struct reduce_order *orders = memory_zeroed(count, sizeof *orders);
    struct id_map *copies = memory_zeroed(count, sizeof *copies);
    bool *differ = memory_alloc(count, sizeof *differ);
    for (size_t i = 0; i < count; i++)
        differ[i] = plan_range(work, i, &orders[i], &copies[i]);
    struct parcel wants = find_wants(work, orders, differ, rules);
    for (size_t i = 0; i < count; i++)
        array_push(&orders[i].inputs.all, wants);
    work->farm->run(work->farm, "abridge", orders, count);
    for (size_t i = 0; i < count; i++) {
        take_outputs(work, i, &orders[i].outputs, &copies[i]);
        id_map_free(&copies[i]);
    }
    reduce_orders_free(orders, count);
    free(copies);
    free(differ);
}

void abridge(struct abridged *builds, size_t count, const struct rule_list *rules,
             const struct reduce_farm *farm)
{
    struct abridging work = {builds, count, farm,
                             .listings = memory_zeroed(count, sizeof *work.listings)};
    for (size_t i = 0; i < count; i++) {
        builds[i].depot = farm->depot;
        list_partitions(&work, i);
    }
    cut_ranges(&work);
    run_stages(&work, rules);
    for (size_t i = 0; i < count; i++)
        array_free(&work.listings[i].all);
    free(work.listings);
    id_map_free(&work.checksums);
    array_free(&work.copies.all);
    array_free(&work.starts);
}

void abridged_free(struct abridged *build)
{
    array_free(&build->remarks.all);
    array_free(&build->labels);
    array_free(&build->callees.all);
}

struct merging {
    struct snapshot *snapshot;
    size_t with_sources;
    struct table_set *merged;
};

static void merge_other_part(void *context, size_t part)
{
    const struct merging *merging = context;
    if (!is_partition(merging->snapshot, part, merging->with_sources))
        snapshot_merge_part(merging->snapshot, part, merging->merged);
}

void abridged_merge(const struct abridged *build, bool with_remarks, struct table_set *merged,
                    unsigned threads)
{
    parallel_for(build->snapshot->parts.count, threads, merge_other_part,
                 &(struct merging){build->snapshot, part_with_sources(build->snapshot), merged});
    struct buffer segment = {0};
    for (uint32_t i = 0; with_remarks && i < build->remarks.all.count; i++)
        table_set_add_segment(
            merged, TABLE_REMARKS,
            build->depot->load(build->depot, &build->remarks.all.items[i], &segment), i);
    buffer_free(&segment);
}
