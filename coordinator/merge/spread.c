#include "coordinator/merge/spread.h"

#include "coordinator/merge/shards.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"
#include "proto/model/remarks/remark_extract.h"

#include <assert.h>

enum {
    // A small build has so many samples once in ten million times.
    MOST_SAMPLES_OF_SMALL = SMALL_BUILD_ROWS / ROWS_PER_SAMPLE * 4 / 3,
    MOST_PARCELS_PER_TASK = 4096,
};

#define LARGEST_BATCH (64 * MIB)
#define LARGEST_CACHED_BATCH (8 * MIB)

static void spill_table(struct table_set *merged, const struct reduce_farm *farm, unsigned threads)
{
    bool rooted = ((const struct remark_table *)merged->tables[TABLE_REMARKS])->rooted;
    shards_spill_table(merged, TABLE_REMARKS, farm, threads);
    ((struct remark_table *)merged->tables[TABLE_REMARKS])->rooted = rooted;
}

// It outlasts an edit of the input, and a move of the checkout.
static uint64_t hash_of_origin(const struct spilled *segment)
{
    return hash_mix(hash_bytes(path_name(bytes_of(segment->path))),
                    sort_pair(segment->part, segment->ordinal));
}

struct reduce_order *spread_batch(const struct parcels *parcels, const struct spilled *origins,
                                  const struct reduce_farm *farm, size_t *count)
{
    struct task_cutter cutter = {
        .limit = number_min(
            number_min(farm->cached ? LARGEST_CACHED_BATCH : LARGEST_BATCH,
                       reduce_bytes_per_task(farm, 1)),
            number_round_down(parcels_size(parcels) / (farm->workers * REDUCE_TASKS_PER_WORKER)))};
    ARRAY(struct reduce_order) orders = {0};
    for (size_t i = 0; i < parcels->all.count; i++) {
        const struct parcel *parcel = &parcels->all.items[i];
        uint64_t size =
            number_max(parcel_content_size(parcel), cutter.limit / MOST_PARCELS_PER_TASK);
        uint64_t hash = origins ? hash_of_origin(&origins[i]) : parcel->checksum;
        if (task_cutter_begins(&cutter, hash, size) || !orders.count)
            array_push(&orders, (struct reduce_order){0});
        array_push(&array_last(&orders)->inputs.all, *parcel);
    }
    *count = orders.count;
    return orders.items;
}

// An order that their arrival does not show in.
static int compare_spilled(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spilled *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    order = order ? order
                  : number_compare(sort_pair(a->part, a->ordinal), sort_pair(b->part, b->ordinal));
    return order ? order : number_compare(a->parcel.checksum, b->parcel.checksum);
}

struct parcels spread_list_spilled(const struct spill *spill,
                                   int (*compare)(const void *a, const void *b, void *context))
{
    struct parcels parcels = {0};
    sort_items(spill->segments.items, spill->segments.count, sizeof(struct spilled), compare, NULL);
    for (size_t i = 0; i < spill->segments.count; i++)
        array_push(&parcels.all, spill->segments.items[i].parcel);
    return parcels;
}

// `segments` starts with the order's own.
static void prepare_survey(const struct spilled *segments, const struct depot *depot,
                           unsigned grain, struct reduce_order *order)
{
    struct buffer folders = {0};
    for (size_t i = 0; i < order->inputs.all.count; i++)
        buffer_add_sized(&folders, segments[i].kind == INPUT_SNAPSHOT
                                       ? BYTES("")
                                       : path_folder(bytes_of(segments[i].path)));
    array_push(&order->inputs.all, depot->store(depot, PORT_FOLDERS, 0, buffer_bytes(&folders)));
    buffer_add_uleb(&order->terms, grain - 1);
    buffer_free(&folders);
}

// The picks, the outline, and then each segment that is of no use.
static void read_survey(struct table_set *merged, struct name_sample *sample,
                        const struct spilled *segments, size_t count, struct cursor *c)
{
    struct cursor picks = cursor_slice(c, cursor_uleb(c));
    name_sample_add(sample, &picks);
    table_set_add_segment(merged, TABLE_REMARKS, cursor_sized(c), 0);
    while (cursor_left(c)) {
        size_t number = cursor_below(c, count);
        struct bytes cause = cursor_sized(c);
        struct error err = {0};
        fail_with(&err, "some of its remarks cannot be used: %.*s", BYTES_FORMAT(cause));
        table_set_add_problem(merged, segments[number].path, SEVERITY_DAMAGED, &err);
    }
}

static void run_survey(struct table_set *merged, const struct reduce_farm *farm,
                       struct name_sample *sample)
{
    size_t count;
    struct parcels parcels = spread_list_spilled(&merged->spills[TABLE_REMARKS], compare_spilled);
    const struct spilled *segments = merged->spills[TABLE_REMARKS].segments.items;
    struct reduce_order *orders = spread_batch(&parcels, segments, farm, &count);
    array_free(&parcels.all);
    // Each order ends with its folders.
    for (size_t i = 0, first = 0; i < count; first += orders[i++].inputs.all.count - 1)
        prepare_survey(segments + first, farm->depot, sample->grain, &orders[i]);
    farm->run(farm, "survey", orders, count);
    struct buffer content = {0};
    for (size_t i = 0; i < count && depot_ok(farm->depot); i++) {
        struct reduction result = {.inputs = orders[i].outputs, .depot = *farm->depot};
        struct cursor c = reduction_open(&result, PORT_SURVEY, &content);
        read_survey(merged, sample, segments, orders[i].inputs.all.count - 1, &c);
        segments += orders[i].inputs.all.count - 1;
    }
    buffer_free(&content);
    reduce_orders_free(orders, count);
}

static uint64_t count_samples(const struct blocks *blocks)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < blocks->own.count; i++)
        samples += blocks->own.items[i].samples;
    return samples;
}

bool spread_survey(struct table_set *merged, const struct reduce_farm *farm, unsigned threads,
                   struct blocks *blocks)
{
    struct name_sample sample = {.grain = grain_of_run()};
    spill_table(merged, farm, threads);
    run_survey(merged, farm, &sample);
    blocks_from_sample(blocks, &sample);
    if (depot_ok(farm->depot) && count_samples(blocks) > MOST_SAMPLES_OF_SMALL)
        return true;
    struct buffer content = {0};
    for (size_t i = 0; i < merged->spills[TABLE_REMARKS].segments.count; i++)
        table_set_add_segment(
            merged, TABLE_REMARKS,
            farm->depot->load(farm->depot, &merged->spills[TABLE_REMARKS].segments.items[i].parcel,
                              &content),
            0);
    buffer_free(&content);
    blocks_free(blocks);
    return false;
}

// The first block of each run that has a task's share of rows, and then the end.
static size_t *cut_by_rows(const struct blocks *blocks, const struct reduce_farm *farm,
                           size_t *count)
{
    uint64_t rate = ROWS_PER_SAMPLE / blocks->grain;
    struct task_cutter cutter = {
        .limit = reduce_rows_per_task(farm, count_samples(blocks) * rate, blocks->grain)};
    ARRAY(size_t) firsts = {0};
    for (size_t i = 0; i < blocks->own.count; i++)
        if (task_cutter_begins(&cutter, block_hash(&blocks->own.items[i]),
                               blocks->own.items[i].samples * rate))
            array_push(&firsts, i);
    *count = firsts.count;
    array_push(&firsts, blocks->own.count);
    return firsts.items;
}

// Gives the order of each of the blocks `starts` its pieces of the parcels.
static void run_split(const struct parcels *parcels, const struct spilled *origins, uint32_t build,
                      const struct reduce_farm *farm, const struct blocks *starts,
                      struct reduce_order *pieces)
{
    struct buffer content = {0};
    blocks_encode(starts, 0, starts->own.count, &content);
    struct parcel plan = farm->depot->store(farm->depot, PORT_BLOCKS, 0, buffer_bytes(&content));
    buffer_free(&content);
    size_t count;
    struct reduce_order *orders = spread_batch(parcels, origins, farm, &count);
    for (size_t i = 0; i < count; i++)
        array_push(&orders[i].inputs.all, plan);
    farm->run(farm, "split", orders, count);
    for (size_t i = 0; i < count; i++)
        reduce_route_from(&orders[i].outputs, build, PORT_PIECES, pieces, starts->own.count);
    reduce_orders_free(orders, count);
}

struct splitting {
    const struct table_set *const *builds;
    uint32_t build_count;
    const struct reduce_farm *farm;
    const struct blocks *blocks;
};

// An order for each run of blocks.
static struct reduce_order *split_by_run(const struct splitting *work, const size_t *firsts,
                                         size_t count)
{
    struct blocks starts = {.grain = work->blocks->grain};
    for (size_t i = 0; i < count; i++)
        array_push(&starts.own, work->blocks->own.items[firsts[i]]);
    struct reduce_order *runs = memory_zeroed(count, sizeof *runs);
    struct parcels done = {0};
    for (uint32_t build = 0; build < work->build_count; build++) {
        const struct spill *spill = &work->builds[build]->spills[TABLE_REMARKS];
        struct parcels spilled = spread_list_spilled(spill, compare_spilled);
        run_split(&spilled, spill->segments.items, build, work->farm, &starts, runs);
        array_append(&done.all, spilled.all.items, spilled.all.count);
        array_free(&spilled.all);
    }
    work->farm->drop(work->farm, &done);
    array_free(&done.all);
    blocks_free(&starts);
    return runs;
}

// An order for each block. A run's pieces go to its first, unless they turn out to be too many
// bytes: those are split again, by block.
static struct reduce_order *split_by_block(const struct splitting *work, const size_t *firsts,
                                           size_t count)
{
    struct reduce_order *runs = split_by_run(work, firsts, count);
    struct reduce_order *by_block = memory_zeroed(work->blocks->own.count, sizeof *by_block);
    struct parcels *heavy = memory_zeroed(work->build_count, sizeof *heavy);
    for (size_t i = 0; i < count; i++) {
        const struct parcels *pieces = &runs[i].inputs;
        bool fits = parcels_size(pieces) <= reduce_bytes_per_task(work->farm, work->blocks->grain);
        for (size_t at = 0; at < pieces->all.count; at++) {
            struct parcel piece = pieces->all.items[at];
            array_push(fits ? &by_block[firsts[i]].inputs.all : &heavy[piece.key].all, piece);
        }
    }
    for (uint32_t build = 0; build < work->build_count; build++) {
        run_split(&heavy[build], NULL, build, work->farm, work->blocks, by_block);
        array_free(&heavy[build].all);
    }
    free(heavy);
    reduce_orders_free(runs, count);
    return by_block;
}

// An order for each partition. Its terms are its blocks.
static struct reduce_order *split(const struct splitting *work, size_t *count)
{
    const struct blocks *blocks = work->blocks;
    size_t runs, *firsts = cut_by_rows(blocks, work->farm, &runs);
    struct reduce_order *orders = split_by_block(work, firsts, runs);
    *count = 0;
    for (size_t run = 0, first = 0, end; first < blocks->own.count; first = end) {
        run += first == firsts[run + 1];
        end = reduce_orders_join(orders, first, firsts[run + 1],
                                 reduce_bytes_per_task(work->farm, blocks->grain));
        blocks_encode(blocks, first, end, &orders[first].terms);
        orders[(*count)++] = orders[first];
    }
    free(firsts);
    return orders;
}

struct reduce_order *spread_alike(struct table_set **builds, size_t build_count,
                                  const struct reduce_farm *farm, unsigned threads, size_t *count)
{
    assert(build_count);
    struct name_sample sample = {.grain = farm->grain};
    for (size_t i = 0; i < build_count; i++) {
        spill_table(builds[i], farm, threads);
        run_survey(builds[i], farm, &sample);
    }
    struct blocks blocks;
    blocks_from_sample(&blocks, &sample);
    // What the builds have in common is sampled once.
    struct reduce_farm tighter = *farm;
    tighter.memory /= build_count;
    struct reduce_order *orders =
        split(&(struct splitting){(const struct table_set *const *)builds, (uint32_t)build_count,
                                  &tighter, &blocks},
              count);
    for (size_t i = 0; i < *count; i++)
        orders[i].terms.size = 0;
    blocks_free(&blocks);
    return orders;
}

// A partition's notes take about an eighth of the memory that its analysis does. Any change reaches
// all buckets, so the small partitions that pay with a cache do not call for more of them.
static size_t count_buckets(const struct reduce_order *partitions, size_t count,
                            const struct reduce_farm *farm, const struct blocks *blocks)
{
    struct reduce_farm uncached = *farm;
    uncached.cached = false;
    uint64_t rows = count_samples(blocks) * (ROWS_PER_SAMPLE / blocks->grain), bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += parcels_size(&partitions[i].inputs);
    uint64_t full = number_max(rows / reduce_rows_per_task(&uncached, rows, blocks->grain),
                               bytes / reduce_bytes_per_task(farm, blocks->grain));
    return number_min(count / 2, full);
}

// The memory that it takes to add up the coordinator's: those on the objects' functions and on the
// profiles.
static uint64_t weigh_own_notes(const struct dataset *dataset)
{
    enum { WEIGHT_PER_FUNCTION = 192 };
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    const struct instr_table *records = dataset->tables[TABLE_INSTRUMENTATION];
    uint64_t count = functions->fact_count + profile_names_count(&samples->names), weight = 0;
    for (size_t i = 0; i < records->profiles.count; i++)
        count += records->profiles.items[i].record_count;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        weight += parcels_size(&samples->profiles[kind].shelf.parcels);
    return weight + count * WEIGHT_PER_FUNCTION;
}

struct board *spread_split(const struct table_set *merged, const struct reduce_farm *farm,
                           const struct blocks *blocks)
{
    size_t count;
    struct reduce_order *orders = split(&(struct splitting){&merged, 1, farm, blocks}, &count);
    struct board *board = board_open(farm, orders, count,
                                     number_max(count_buckets(orders, count, farm, blocks),
                                                2 * weigh_own_notes(&merged->dataset) /
                                                    (number_max(farm->memory / 4, 16 * MIB))));

    // With all topics, every partition numbers them alike.
    struct buffer topics = {0};
    remark_extract_rows(merged->tables[TABLE_REMARKS], NULL, 0, EXTRACT_ALL_TOPICS, &topics);
    board_announce(board, NEWS_TOPICS, buffer_bytes(&topics));
    buffer_free(&topics);
    return board;
}
