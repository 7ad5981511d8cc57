// Writes results.optmill. Parts are packed in any order, and go out as soon as those before them
// have.
#pragma once

#include "coordinator/merge/dataset.h"

struct snapshot_sink {
    void (*append)(void *context, struct bytes more);
    void *context;
};

// Borrows the dataset, which must be enriched. What it stores is the dataset as it was read.
struct snapshot_writer *snapshot_writer_new(const struct dataset *dataset,
                                            struct snapshot_sink sink);

size_t snapshot_writer_job_count(const struct snapshot_writer *writer);

// Several jobs may run at once.
void snapshot_writer_run(struct snapshot_writer *writer, size_t job);

// After all jobs: writes the rest, and frees the writer.
void snapshot_writer_finish(struct snapshot_writer *writer);
