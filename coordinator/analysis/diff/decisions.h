// One build's remarks, arranged for comparing. An *event* is a remark reduced to a question, such
// as "was f inlined here?", an outcome and a reason. A *spot* is the events at one line and column
// of a function. A *track* is a function's spots in one source file, in order.
#pragma once

#include "coordinator/analysis/diff/identities.h"
#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/analysis/remarks/remark_rules.h"
#include "proto/base/sort.h"

struct event {
    uint64_t question, reason; // hashes that mean the same in both builds
    uint32_t file, line, column;
    uint32_t row; // in the remark table
    uint8_t outcome, subject;
    bool fails_silently, awaits_link;
    bool ends_scalar_loop; // as a complete unrolling does, and a partial one does not
};

struct spot {
    uint32_t line, column;
    const struct event *events; // by question, outcome and reason
    size_t event_count;
    uint64_t shape;     // a hash of its questions
    uint64_t signature; // and of their outcomes and reasons as well
};

struct track {
    uint32_t function; // as the identities number it
    uint32_t file;     // a number that both builds share, or REMARK_NO_FILE
    uint32_t start;    // the function's first line, or 0 if that is not known to be here
    const struct spot *spots;
    size_t spot_count;
};

struct decisions {
    const struct identities *identities;
    const struct pairing *pairing;
    enum side side;
    uint32_t *paths; // by string, for a file: its id in the pairing, or NO_PARTNER
    ARRAY(struct event) events;
    ARRAY(struct spot) spots;
    ARRAY(struct track) tracks; // by function and file
};

// Set the first three, and zero the rest. `wanted` is by function.
void decisions_build(struct decisions *decisions, const bool *wanted);
void decisions_free(struct decisions *decisions);

// A function's tracks.
const struct track *decisions_of(const struct decisions *decisions, uint32_t function,
                                 size_t *count);
