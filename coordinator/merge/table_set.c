#include "coordinator/merge/table_set.h"

#include "coordinator/merge/reduce.h"
#include "proto/base/parallel.h"
#include "proto/model/remarks/digest_table.h"
#include "proto/model/remarks/remark_merge.h"

void table_set_init(struct table_set *merged)
{
    *merged = (struct table_set){0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        merged->dataset.tables[id] = merged->tables[id] = table_type_of(id)->create();
        pthread_mutex_init(&merged->turns[id], NULL);
    }
}

void table_set_free(struct table_set *merged)
{
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        table_type_of(id)->destroy(merged->tables[id]);
        pthread_mutex_destroy(&merged->turns[id]);
        array_free(&merged->spills[id].segments);
        arena_free(&merged->spills[id].arena);
        for (size_t i = 0; i < merged->shards[id].sent.count; i++)
            array_free(&merged->shards[id].sent.items[i].all);
        array_free(&merged->shards[id].sent);
    }
}

void table_set_add_spilled(struct table_set *merged, enum table_id table, struct parcel parcel,
                           const struct origin *origin)
{
    const struct input *input = origin->inputs;
    struct spill *spill = &merged->spills[table];
    parcel.port = PORT_SEGMENT;
    pthread_mutex_lock(&merged->turns[table]);
    array_push(&spill->segments,
               (struct spilled){parcel, arena_copy(&spill->arena, bytes_of(input->path)).data,
                                input->kind, input->position, input->part, origin->ordinal,
                                origin->version, input->weight});
    pthread_mutex_unlock(&merged->turns[table]);
    merged->spilling |= TABLE_BIT(table);
}

// `most` is what the segment in hand may add.
static bool is_full(struct table_set *merged, enum table_id table, uint64_t most)
{
    const struct spill *spill = &merged->spills[table];
    if (table == TABLE_REMARKS)
        return ((const struct remark_table *)merged->tables[table])->merge->weight >= spill->limit;
    pthread_mutex_lock(&merged->turns[table]);
    uint64_t weight = table_type_of(table)->sharding->weight(merged->tables[table]);
    pthread_mutex_unlock(&merged->turns[table]);
    return merged->spilling & TABLE_BIT(table) || weight + spill->pending + most > spill->limit;
}

static bool merge_or_spill(struct table_set *merged, enum table_id table, struct bytes segment,
                           const struct origin *origin, bool at_once, struct error *err)
{
    if (table == TABLE_REMARKS && merged->only_digests)
        return digest_table_merge_remarks(merged->tables[TABLE_DIGESTS], segment, origin, err);
    const struct table_type *type = table_type_of(table);
    struct spill *spill = &merged->spills[table];
    uint64_t most = type->sharding ? segment.size * type->sharding->most_weight_per_byte : 0;
    bool stores = spill->depot && type->sharding && type->sharding->store;
    if (spill->depot && !stores && (at_once || is_full(merged, table, most))) {
        table_set_add_spilled(merged, table, spill->depot->store(spill->depot, 0, 0, segment),
                              origin);
        return true;
    }
    spill->pending += most;
    if (!type->concurrent)
        pthread_mutex_lock(&merged->turns[table]);
    bool ok = type->merge(merged->tables[table], segment, origin, err);
    if (stores && type->sharding->weight(merged->tables[table]) > spill->limit) {
        type->sharding->store(merged->tables[table], spill->depot);
        merged->outgrown |= TABLE_BIT(table);
    }
    if (!type->concurrent)
        pthread_mutex_unlock(&merged->turns[table]);
    spill->pending -= most;
    return ok;
}

bool table_set_merge(struct table_set *merged, enum table_id table, struct bytes segment,
                     const struct origin *origin, struct error *err)
{
    return merge_or_spill(merged, table, segment, origin, merged->spills[table].at_once, err);
}

void table_set_add_segment(struct table_set *merged, enum table_id id, struct bytes segment,
                           uint32_t ordinal)
{
    struct input input = {.path = "", .kind = INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    merge_or_spill(merged, id, segment, &(struct origin){&input, 1, .ordinal = ordinal}, false,
                   &(struct error){0});
}

void table_set_add_table(struct table_set *merged, enum table_id id, const void *table)
{
    const struct table_type *type = table_type_of(id);
    struct buffer segment = {0};
    size_t count = type->segment_count(table);
    for (uint32_t i = 0; i < count; i++, segment.size = 0) {
        type->encode(table, i, &segment);
        table_set_add_segment(merged, id, buffer_bytes(&segment), i);
    }
    buffer_free(&segment);
}

void table_set_add_problem(struct table_set *merged, const char *path, enum severity severity,
                           const struct error *err)
{
    pthread_mutex_lock(&merged->turns[TABLE_PROBLEMS]);
    problem_table_add(merged->tables[TABLE_PROBLEMS], path, severity, err);
    pthread_mutex_unlock(&merged->turns[TABLE_PROBLEMS]);
}

struct finishing {
    struct table_set *merged;
    unsigned threads;
};

static void finish_table(void *context, size_t id)
{
    const struct finishing *finishing = context;
    table_type_of((enum table_id)id)->finish(finishing->merged->tables[id], finishing->threads);
}

void table_set_finish(struct table_set *merged, unsigned threads)
{
    parallel_for(TABLE_COUNT, threads, finish_table, &(struct finishing){merged, threads});
}
