// Passes on the functions of a binary profile that is too large for one segment. Its names come
// first and may be many, so each of the small segments lists only those that it uses.
#pragma once

#include "proto/model/profile/sample_rows.h"
#include "proto/model/sharding.h"

// Set `sink`, and zero the rest.
struct sample_overflow {
    const struct segment_sink *sink;
    uint64_t size; // of the functions that were passed on

    // Taken from the segment.
    struct buffer encoded_names, symbols;
    struct listed_names names;
    bool *used;
};

// Between functions, once the segment has all its names and traits: takes the functions out of it.
void sample_overflow_pass(struct sample_overflow *overflow, struct sample_segment *segment,
                          struct error *err);

// If any were passed on, so are the rest unless `err` is set. The segment keeps its symbols, and
// the names that no function used.
void sample_overflow_finish(struct sample_overflow *overflow, struct sample_segment *segment,
                            struct error *err);
