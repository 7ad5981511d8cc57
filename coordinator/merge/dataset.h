// Every table of one build.
#pragma once

#include "proto/model/problem_table.h"

#include <pthread.h>

struct dataset {
    void *tables[TABLE_COUNT]; // each of the type that its id names; never NULL, but may be empty
    pthread_mutex_t turns[TABLE_COUNT];
};

void dataset_init(struct dataset *dataset);
void dataset_free(struct dataset *dataset);

// Any number of threads may call this at once.
bool dataset_merge(struct dataset *dataset, enum table_id table, struct bytes segment,
                   const struct origin *origin, struct error *err);

// For what the coordinator itself finds wrong with an input. Any thread may call it, at any time.
void dataset_add_problem(struct dataset *dataset, const char *path, enum severity severity,
                         const struct error *err);

// After the last merge. The tables are then in order and read-only.
void dataset_finish(struct dataset *dataset, unsigned threads);
