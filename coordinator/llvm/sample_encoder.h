// Encodes the parts that the binary and extbinary forms of a sample profile are made of.
#pragma once

#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/llvm/sample_writer.h"

// The two sections that grow with the trees.
enum encoded_part { ENCODED_FUNCTIONS, ENCODED_METADATA, ENCODED_PART_COUNT };

// Some functions' share of them.
struct encoded_run {
    struct buffer parts[ENCODED_PART_COUNT];
};

struct sample_encoder {
    const struct sample_output *output;
    bool with_checksums, with_attributes; // in the metadata

    struct count_summary summary;
    ARRAY(uint32_t) listed; // the names that the functions use, in order
    uint32_t *name_indexes; // by name: its place in `listed`
    uint32_t *by_key;       // the functions in order of key
    uint32_t *key_indexes;  // by function: its place among the contexts, or its name's index
    uint64_t *offsets;      // by function: its start among all the functions
    uint64_t sizes[ENCODED_PART_COUNT];

    // The parts are in runs, or else in the results of the shards' orders.
    struct encoded_run *runs;
    size_t run_count, *run_starts;
    struct reduce_order *orders;
    pthread_mutex_t lock; // of `summary`
};

void sample_encoder_run(struct sample_encoder *encoder, const struct sample_output *output);
void sample_encoder_free(struct sample_encoder *encoder);

// Gives all of a part to `sink`, some at a time.
void sample_encoder_pour(const struct sample_encoder *encoder, enum encoded_part part,
                         const struct segment_sink *sink);

// The steps of a run that a shard's task takes by itself.
void sample_encoder_init(struct sample_encoder *encoder, const struct sample_output *output);
// Sets the index of each name that is used to 1, and adds to the summary.
void sample_encoder_survey(struct sample_encoder *encoder);
// Needs the indexes. The offsets are from the start of `out`.
void sample_encode_functions(const struct sample_encoder *encoder, size_t first, size_t end,
                             struct encoded_run *out);
