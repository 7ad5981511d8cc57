#include "coordinator/merge/dataset.h"

#include "proto/base/parallel.h"

void dataset_init(struct dataset *dataset)
{
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        dataset->tables[id] = table_type_of(id)->create();
        pthread_mutex_init(&dataset->turns[id], NULL);
    }
}

void dataset_free(struct dataset *dataset)
{
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        table_type_of(id)->destroy(dataset->tables[id]);
        pthread_mutex_destroy(&dataset->turns[id]);
    }
}

bool dataset_merge(struct dataset *dataset, enum table_id table, struct bytes segment,
                   const struct origin *origin, struct error *err)
{
    const struct table_type *type = table_type_of(table);
    if (!type->concurrent)
        pthread_mutex_lock(&dataset->turns[table]);
    bool ok = type->merge(dataset->tables[table], segment, origin, err);
    if (!type->concurrent)
        pthread_mutex_unlock(&dataset->turns[table]);
    return ok;
}

void dataset_add_problem(struct dataset *dataset, const char *path, enum severity severity,
                         const struct error *err)
{
    pthread_mutex_lock(&dataset->turns[TABLE_PROBLEMS]);
    problem_table_add(dataset->tables[TABLE_PROBLEMS], path, severity, err);
    pthread_mutex_unlock(&dataset->turns[TABLE_PROBLEMS]);
}

struct finishing {
    struct dataset *dataset;
    unsigned threads;
};

static void finish_table(void *context, size_t id)
{
    const struct finishing *finishing = context;
    table_type_of((enum table_id)id)->finish(finishing->dataset->tables[id], finishing->threads);
}

void dataset_finish(struct dataset *dataset, unsigned threads)
{
    parallel_for(TABLE_COUNT, threads, finish_table, &(struct finishing){dataset, threads});
}
