// Writes results.optmill. Parts are packed in any order, and go out as soon as those before them
// have.
#pragma once

#include "coordinator/merge/blocks.h"
#include "coordinator/merge/dataset.h"

struct snapshot_sink {
    void (*append)(void *context, struct bytes more);
    void *context;
};

// Borrows the dataset, which must be enriched. What it stores is the dataset as it was read.
struct snapshot_writer *snapshot_writer_new(const struct dataset *dataset,
                                            struct snapshot_sink sink);

// In a build that is split, each partition packs its own. The writer's jobs must then run after the
// next meeting, and before the one after that.
void snapshot_send_partitions(const struct dataset *dataset);

size_t snapshot_writer_job_count(const struct snapshot_writer *writer);

// Several jobs may run at once.
void snapshot_writer_run(struct snapshot_writer *writer, size_t job);

void snapshot_writer_run_all(struct snapshot_writer *writer, unsigned threads);

// After all jobs: writes the rest, and frees the writer.
void snapshot_writer_finish(struct snapshot_writer *writer);
