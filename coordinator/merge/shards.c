#include "coordinator/merge/shards.h"

#include "coordinator/merge/spread.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// Smaller shards fit the processor's caches better, and larger ones make fewer pieces.
#define USUAL_WEIGHT (256 * MIB)

struct sharded {
    struct table_set *merged;
    enum table_id id;
    const struct reduce_farm *farm;
    size_t count;
    struct parcels dealt; // one from each file of pieces
};

static void spill_segment(void *context, struct bytes segment)
{
    const struct sharded *sharded = context;
    const struct depot *depot = sharded->farm->depot;
    const struct input input = {.path = "", .kind = INPUT_SNAPSHOT, .weight = 1};
    table_set_add_spilled(sharded->merged, sharded->id, depot->store(depot, 0, 0, segment),
                          &(struct origin){&input, .input_count = 1});
}

static void evict(enum table_id id, void **table, const struct segment_sink *sink, unsigned threads)
{
    const struct table_type *type = table_type_of(id);
    if (type->sharding && type->sharding->evict) {
        type->sharding->evict(*table, sink);
        return;
    }
    struct buffer segment = {0};
    type->finish(*table, threads);
    for (size_t i = 0; i < type->segment_count(*table); i++, segment.size = 0) {
        type->encode(*table, i, &segment);
        sink->take(sink->context, buffer_bytes(&segment));
    }
    buffer_free(&segment);
    type->destroy(*table);
    *table = type->create();
}

void shards_spill_table(struct table_set *merged, enum table_id id, const struct reduce_farm *farm,
                        unsigned threads)
{
    struct sharded sharded = {merged, id, .farm = farm};
    evict(id, &merged->tables[id], &(struct segment_sink){spill_segment, &sharded}, threads);
    merged->dataset.tables[id] = merged->tables[id];
    merged->spills[id].depot = NULL;
    memory_return_spare();
}

static int compare_origins(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spilled *a = left, *b = right;
    int order = number_compare(sort_pair(a->position, a->part), sort_pair(b->position, b->part));
    order = order ? order : number_compare(a->ordinal, b->ordinal);
    return order ? order : number_compare(a->parcel.checksum, b->parcel.checksum);
}

static size_t count_shards(const struct sharded *sharded, uint64_t bytes)
{
    const struct reduce_farm *farm = sharded->farm;
    uint64_t weight = bytes * table_type_of(sharded->id)->sharding->most_weight_per_byte;
    uint64_t most = number_min(farm->memory / 2, USUAL_WEIGHT) + 1;
    uint64_t needed = number_max(weight / most + 1, farm->workers * REDUCE_TASKS_PER_WORKER);
    return number_min(number_round_down(2 * needed - 1), MOST_SHARDS);
}

// `segments` starts with the order's own.
static void prepare_deal(const struct sharded *sharded, const struct spilled *segments,
                         struct reduce_order *order)
{
    const struct depot *depot = sharded->farm->depot;
    struct buffer origins = {0};
    for (size_t i = 0; i < order->inputs.all.count; i++)
        spilled_encode_origin(&segments[i], &origins);
    array_push(&order->inputs.all, depot->store(depot, PORT_ORIGINS, 0, buffer_bytes(&origins)));
    buffer_add_ulebs(&order->terms, (uint64_t[]){sharded->id, sharded->count - 1}, 2);
    buffer_free(&origins);
}

static struct input input_of(const struct spilled *segment)
{
    return (struct input){.path = segment->path,
                          .kind = segment->kind,
                          .position = segment->position,
                          .part = segment->part,
                          .weight = segment->weight};
}

static void report_unusable(const struct sharded *sharded, const struct spilled *from,
                            struct bytes cause)
{
    struct error err = {0};
    fail_with(&err, "some of its %s cannot be used: %.*s", table_type_of(sharded->id)->name,
              BYTES_FORMAT(cause));
    table_set_add_problem(sharded->merged, from->path, SEVERITY_DAMAGED, &err);
}

// Each segment has what is kept of it, and why it is of no use. Either may be empty.
static void merge_kept(const struct sharded *sharded, const struct spilled *from, struct cursor *c)
{
    struct bytes kept = cursor_sized(c), cause = cursor_sized(c);
    const struct input input = input_of(from);
    if (kept.size)
        table_set_merge(sharded->merged, sharded->id, kept,
                        &(struct origin){&input, 1, .ordinal = from->ordinal}, c->err);
    if (cause.size)
        report_unusable(sharded, from, cause);
}

// An order for each shard, with its pieces.
static struct reduce_order *run_deal(struct sharded *sharded)
{
    const struct reduce_farm *farm = sharded->farm;
    const struct spill *spill = &sharded->merged->spills[sharded->id];
    struct parcels parcels = spread_list_spilled(spill, compare_origins);
    sharded->count = count_shards(sharded, parcels_size(&parcels));
    size_t count;
    struct reduce_order *orders = spread_batch(&parcels, NULL, farm, &count);
    array_free(&parcels.all);
    // Each order ends with its origins.
    const struct spilled *next = spill->segments.items;
    for (size_t i = 0, first = 0; i < count; first += orders[i++].inputs.all.count - 1)
        prepare_deal(sharded, next + first, &orders[i]);
    farm->run(farm, "deal", orders, count);

    struct buffer content = {0};
    for (size_t i = 0; i < count && depot_ok(farm->depot); i++) {
        struct reduction result = {.inputs = orders[i].outputs, .depot = *farm->depot};
        struct cursor c = reduction_open(&result, PORT_KEPT, &content);
        array_append(&sharded->dealt.all, result.inputs.all.items, result.inputs.all.count > 0);
        for (size_t left = orders[i].inputs.all.count - 1; left; left--)
            merge_kept(sharded, next++, &c);
    }
    buffer_free(&content);
    struct reduce_order *shards = memory_zeroed(sharded->count, sizeof *shards);
    reduce_route(orders, count, PORT_PIECES, shards, sharded->count);
    reduce_orders_free(orders, count);
    return shards;
}

// A file may hold segments of several tables, and those of the later ones are still wanted.
static void drop_spilled(const struct sharded *sharded)
{
    struct id_map wanted = {0};
    struct parcels done = {0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        const struct spill *other = &sharded->merged->spills[id];
        for (size_t i = 0; id != sharded->id && i < other->segments.count; i++)
            id_map_add(&wanted, other->segments.items[i].parcel.file);
    }
    struct spill *spill = &sharded->merged->spills[sharded->id];
    for (size_t i = 0; i < spill->segments.count; i++)
        if (!id_map_find(&wanted, spill->segments.items[i].parcel.file, &(uint32_t){0}))
            array_push(&done.all, spill->segments.items[i].parcel);
    sharded->farm->drop(sharded->farm, &done);
    array_free(&spill->segments);
    array_free(&done.all);
    id_map_free(&wanted);
}

static void run_merge(const struct sharded *sharded, struct reduce_order *shards)
{
    const struct reduce_farm *farm = sharded->farm;
    const struct sharding *sharding = table_type_of(sharded->id)->sharding;
    struct buffer brief = {0};
    if (sharding->brief)
        sharding->brief(sharded->merged->tables[sharded->id], &brief);
    struct parcel briefing = farm->depot->store(farm->depot, PORT_BRIEF, 0, buffer_bytes(&brief));
    buffer_free(&brief);
    for (size_t i = 0; i < sharded->count; i++) {
        buffer_add_uleb(&shards[i].terms, sharded->id);
        array_push(&shards[i].inputs.all, briefing);
    }
    farm->run(farm, "shard", shards, sharded->count);
}

static void merge_on_workers(struct sharded *sharded)
{
    struct table_set *merged = sharded->merged;
    const struct depot *depot = sharded->farm->depot;
    struct reduce_order *orders = run_deal(sharded);
    drop_spilled(sharded);
    run_merge(sharded, orders);
    sharded->farm->drop(sharded->farm, &sharded->dealt);
    array_free(&sharded->dealt.all);
    struct shards *shards = &merged->shards[sharded->id];
    for (size_t i = 0; i < sharded->count; i++) {
        array_push(&shards->sent, orders[i].outputs);
        orders[i].outputs = (struct parcels){0};
    }
    for (size_t i = 0; i < sharded->count && depot_ok(depot); i++)
        table_type_of(sharded->id)
            ->sharding->receive(merged->tables[sharded->id], &shards->sent.items[i], depot);
    shards->farm = sharded->farm;
    reduce_orders_free(orders, sharded->count);
}

// For a table that stores its rows. Workers put these aside only so that no result is large.
static void merge_here(const struct sharded *sharded)
{
    const struct spill *spill = &sharded->merged->spills[sharded->id];
    const struct depot *depot = sharded->farm->depot;
    struct buffer content = {0};
    for (size_t i = 0; i < spill->segments.count && depot_ok(depot); i++) {
        const struct spilled *from = &spill->segments.items[i];
        const struct input input = input_of(from);
        struct error cause = {0};
        if (!table_set_merge(sharded->merged, sharded->id,
                             depot->load(depot, &from->parcel, &content),
                             &(struct origin){&input, 1, .ordinal = from->ordinal}, &cause))
            report_unusable(sharded, from, bytes_of(cause.what));
    }
    buffer_free(&content);
    drop_spilled(sharded);
}

void shards_merge(struct table_set *merged, const struct reduce_farm *farm, unsigned threads)
{
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        const struct sharding *sharding = table_type_of(id)->sharding;
        struct sharded sharded = {merged, id, .farm = farm};
        struct spill *spill = &merged->spills[id];
        if (!sharding)
            continue;
        if (spill->segments.count && sharding->store) {
            merge_here(&sharded);
        } else if (spill->segments.count) {
            shards_spill_table(merged, id, farm, threads);
            merged->outgrown |= TABLE_BIT(id);
            merge_on_workers(&sharded);
        }
        // What is added from here on comes too late.
        spill->depot = NULL;
    }
    merged->dataset.depot = merged->outgrown ? farm->depot : NULL;
}
