// Has workers do the writers' work on a profile whose trees lie in shards. Each gives a record for
// every function that is to be written, in the order of the file, and the coordinator interleaves
// those without reading them.
#pragma once

#include "coordinator/llvm/sample_encoder.h"
#include "coordinator/merge/reduce.h"

enum sample_job { SAMPLE_JOB_SURVEY, SAMPLE_JOB_PRINT, SAMPLE_JOB_ENCODE, SAMPLE_JOB_COUNT };

enum sample_job_port {
    // For each of the shard's names: its index in the file, and a better text if there is one.
    // Then for each function: 0 to leave it out, or 1 more than its key's index.
    SAMPLE_PORT_BRIEF = SHARD_PORT_COUNT,
    SAMPLE_PORT_SURVEY, // a byte for each name, 1 if it is used; a count summary
    SAMPLE_PORT_LOST,   // empty; there if the text lacks vtable counts
    // Sized records, in parcels small enough for the coordinator to hold one of every shard.
    SAMPLE_PORT_FUNCTIONS,
    SAMPLE_PORT_METADATA,
    SAMPLE_PORT_SIZES, // of those two
};

// The three jobs. After a failure, which goes to the depot's error, they do nothing.

// Marks the names that are used, and adds to the summary.
void sample_shards_survey(struct sample_encoder *encoder);

// False if it left out vtable counts.
bool sample_shards_print(const struct sample_output *output, const struct segment_sink *sink);

// Sets the encoder's `orders`, `offsets` and `sizes`.
void sample_shards_encode(struct sample_encoder *encoder);

// Gives the records at one port of a job's results to `sink`, joined, some at a time.
void sample_shards_pour(const struct sample_output *output, const struct reduce_order *orders,
                        enum sample_job_port port, const struct segment_sink *sink);

// The workers' side (sample_shard_tasks.c).
void sample_shards_run_job(struct reduction *task);
