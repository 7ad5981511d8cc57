// Puts a difference between two decisions into words, and groups the differences by cause.
#pragma once

#include "coordinator/analysis/diff/remark_diff.h"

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

void changes_add(struct remark_diff *diff, enum change_kind kind,
                 const struct answer answers[SIDE_COUNT]);

// After the last changes_add.
void changes_group(struct remark_diff *diff, enum change_kind kind);
