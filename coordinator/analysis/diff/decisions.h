// One build's remarks, arranged for comparing. An *event* is a remark reduced to a question, such
// as "was f inlined here?", an outcome and a reason. A *spot* is the events at one line and column
// of a function. A *track* is a function's spots in one source file, in order.
#pragma once

#include "coordinator/analysis/diff/identities.h"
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
    uint32_t function, file; // as identities number them; the file may be REMARK_NO_FILE
    uint32_t start;          // the function's first line, or 0 if that is not known to be here
    const struct spot *spots;
    size_t spot_count;
};

struct decisions {
    const struct side_identities *identities;
    bool placeless; // set it to put all of a function's events in one spot
    ARRAY(struct event) events;
    ARRAY(struct spot) spots;
    ARRAY(struct track) tracks; // by function and file
    bool *emitted;              // by function: code generation spoke of it
    bool any_emitted;
    struct remark_place *homes; // by function: where it starts, with line 0 if that is not known
    ARRAY(struct sort_entry) starts; // the keys are those places' files, as numbered, and lines
};

// Set `identities` and `placeless` first, and zero the rest.
void decisions_build(struct decisions *decisions, size_t function_count);
void decisions_free(struct decisions *decisions);

// The line on which a function starts in a file: the last up to `line`, or 0; and the first after
// it, or UINT32_MAX.
uint32_t decisions_last_start(const struct decisions *decisions, uint32_t file, uint32_t line);
uint32_t decisions_next_start(const struct decisions *decisions, uint32_t file, uint32_t line);
