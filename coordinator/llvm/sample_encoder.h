// Encodes the parts that the binary and extbinary forms of a sample profile are made of.
#pragma once

#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/llvm/sample_writer.h"

// Some functions' share of two sections.
struct encoded_run {
    struct buffer functions, metadata;
};

struct sample_encoder {
    const struct sample_output *output;
    bool with_checksums, with_attributes; // in the metadata

    struct count_summary summary;
    ARRAY(uint32_t) listed; // the names that the functions use, in order
    uint32_t *name_indexes; // by name: its place in `listed`
    uint32_t *by_key;       // the functions in order of key
    uint32_t *key_indexes;  // by function: its place among the contexts, or its name's index
    uint64_t *offsets;      // by function: its start among all the runs' functions
    struct encoded_run *runs;
    size_t run_count, *run_starts;
    pthread_mutex_t lock; // of `summary`
};

void sample_encoder_run(struct sample_encoder *encoder, const struct sample_output *output);
void sample_encoder_free(struct sample_encoder *encoder);
