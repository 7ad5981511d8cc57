#include "coordinator/merge/table_set.h"

#include "coordinator/merge/reduce.h"
#include "proto/base/parallel.h"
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
    }
    array_free(&merged->spill.segments);
    arena_free(&merged->spill.arena);
}

void table_set_add_spilled(struct table_set *merged, struct parcel parcel,
                           const struct origin *origin)
{
    const struct input *input = origin->inputs;
    struct spill *spill = &merged->spill;
    parcel.port = PORT_SEGMENT;
    pthread_mutex_lock(&merged->turns[TABLE_REMARKS]);
    array_push(&spill->segments,
               (struct spilled){parcel, arena_copy(&spill->arena, bytes_of(input->path)).data,
                                input->kind == INPUT_SNAPSHOT, input->position, input->part,
                                origin->ordinal});
    pthread_mutex_unlock(&merged->turns[TABLE_REMARKS]);
}

static bool merge_or_spill(struct table_set *merged, enum table_id table, struct bytes segment,
                           const struct origin *origin, bool at_once, struct error *err)
{
    struct spill *spill = &merged->spill;
    const struct remark_table *remarks = merged->tables[TABLE_REMARKS];
    if (table == TABLE_REMARKS && spill->depot &&
        (at_once || remarks->merge->weight >= spill->limit)) {
        table_set_add_spilled(merged, spill->depot->store(spill->depot, 0, 0, segment), origin);
        return true;
    }
    const struct table_type *type = table_type_of(table);
    if (!type->concurrent)
        pthread_mutex_lock(&merged->turns[table]);
    bool ok = type->merge(merged->tables[table], segment, origin, err);
    if (!type->concurrent)
        pthread_mutex_unlock(&merged->turns[table]);
    return ok;
}

bool table_set_merge(struct table_set *merged, enum table_id table, struct bytes segment,
                     const struct origin *origin, struct error *err)
{
    return merge_or_spill(merged, table, segment, origin, merged->spill.at_once, err);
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
