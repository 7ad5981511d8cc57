// Puts a difference between two decisions into words.
#pragma once

#include "coordinator/analysis/diff/change.h"
#include "coordinator/analysis/diff/decisions.h"
#include "coordinator/merge/reduce.h"

// What one build says to one question at one spot.
struct answer {
    const struct spot *spot;
    const struct event *events; // by outcome and reason; none if the pass said nothing
    size_t count;
    uint64_t done, missed; // occurrences
    // A reason in the same function that belongs to no loop for certain, or NULL.
    const struct event *stray_reason;
};

// Whether the answer holds an event with this one's outcome and reason.
bool answer_includes(const struct answer *answer, const struct event *event);

// Stores them at PORT_CHANGES, with their kind as the key. Set the first two, and zero the rest.
struct change_writer {
    const struct decisions *decisions; // by side
    const struct depot *depot;
    struct buffer found[CHANGE_KIND_COUNT];
    struct arena arena;
};

void changes_add(struct change_writer *writer, enum change_kind kind,
                 const struct answer answers[SIDE_COUNT]);
void changes_finish(struct change_writer *writer);
