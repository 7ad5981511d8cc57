#include "coordinator/merge/topic_tally.h"

#include "coordinator/merge/spread.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_image.h"
#include "proto/model/remarks/remark_merge.h"

// A segment of the rows whose pass and name are not yet `seen`, or nothing.
static void extract_firsts(const struct remark_table *table, struct id_map *seen,
                           struct buffer *out)
{
    bool *met = memory_zeroed(table->topics.count, sizeof *met);
    ARRAY(uint32_t) firsts = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (!remark_is_located(row) || met[row->topic])
            continue;
        met[row->topic] = true;
        const struct remark_topic *topic = remark_topic_of(table, row);
        uint64_t key = hash_mix(hash_mix(0, hash_bytes(remark_string(table, topic->pass))),
                                hash_bytes(remark_string(table, topic->name)));
        size_t known = seen->keys.count;
        if (id_map_add(seen, key) == known)
            array_push(&firsts, i);
    }
    if (firsts.count)
        remark_extract_rows(table, firsts.items, firsts.count, 0, out);
    array_free(&firsts);
    free(met);
}

// Gives a sized segment for each input. The survey will name those that are damaged.
void topics_run_sight(struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct id_map seen = {0};
    struct buffer content = {0}, firsts = {0}, result = {0};
    for (size_t i = 0; i < task->inputs.all.count; i++, firsts.size = 0) {
        struct remark_segment segment = {0};
        struct arena arena = {0};
        if (remark_segment_decode(depot->load(depot, &task->inputs.all.items[i], &content),
                                  &segment, &(struct error){0})) {
            struct remark_table table = remark_table_over(&segment, &arena);
            extract_firsts(&table, &seen, &firsts);
        }
        buffer_add_sized(&result, buffer_bytes(&firsts));
        remark_segment_free(&segment);
        arena_free(&arena);
    }
    depot->store(depot, PORT_FIRSTS, 0, buffer_bytes(&result));
    id_map_free(&seen);
    buffer_free(&content);
    buffer_free(&firsts);
    buffer_free(&result);
}

static int compare_origins(const void *left, const void *right, void *context)
{
    (void)context;
    const struct spilled *a = left, *b = right;
    int order = number_compare(sort_pair(a->position, a->part), sort_pair(b->position, b->part));
    return order ? order : number_compare(a->ordinal, b->ordinal);
}

static void merge_firsts(struct table_set *merged, const struct spilled *from, struct bytes firsts,
                         struct error *err)
{
    struct input input = {
        .path = "", .kind = INPUT_SNAPSHOT, .position = from->position, .part = from->part};
    if (firsts.size)
        remark_merge_segment(merged->tables[TABLE_REMARKS], firsts,
                             &(struct origin){&input, 1, .ordinal = from->ordinal}, err);
}

void topics_sight(struct table_set *merged, const struct reduce_farm *farm)
{
    size_t count;
    struct parcels parcels = spread_list_spilled(&merged->spills[TABLE_REMARKS], compare_origins);
    struct reduce_order *orders = spread_batch(&parcels, farm, &count);
    array_free(&parcels.all);
    farm->run(farm, "sight", orders, count);
    const struct spilled *next = merged->spills[TABLE_REMARKS].segments.items;
    struct buffer content = {0};
    for (size_t i = 0; i < count && depot_ok(farm->depot); i++) {
        struct reduction result = {.inputs = orders[i].outputs, .depot = *farm->depot};
        struct cursor c = reduction_open(&result, PORT_FIRSTS, &content);
        for (size_t left = orders[i].inputs.all.count; left; left--)
            merge_firsts(merged, next++, cursor_sized(&c), farm->depot->err);
    }
    buffer_free(&content);
    reduce_orders_drop(farm, orders, count);
    reduce_orders_free(orders, count);
}

uint64_t *topics_count_located(const struct dataset *as_read)
{
    const struct remark_table *table = as_read->tables[TABLE_REMARKS];
    uint64_t *counts = memory_zeroed(table->topics.count, sizeof *counts);
    for (size_t i = 0; i < table->rows.count; i++)
        counts[table->rows.items[i].topic] += remark_is_located(&table->rows.items[i]);
    board_add_all(as_read->board, NOTE_LOCATED, counts, table->topics.count);
    if (!board_meet(as_read->board)) {
        free(counts);
        return NULL;
    }
    board_take_all(as_read->board, NOTE_LOCATED, counts, table->topics.count);
    return counts;
}
