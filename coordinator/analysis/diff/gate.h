// Holds a comparison against the user's rules.
#pragma once

#include "coordinator/analysis/diff/comparison.h"

// These fill in the comparison's gate, in turn. The last also marks the gaps that are suppressed.
void gate_open(struct comparison *comparison);
void gate_mark_loss(struct comparison *comparison, struct change *loss);
void gate_judge(struct comparison *comparison);
void gate_free(struct gate *gate);

struct breach_walk {
    const struct comparison *comparison;
    size_t rule, left;
    struct pile_reader *reader;
    struct breach breach;
};

// Through the first `most` of a rule's breaches, the worst first, and then those that are covered.
// It must be taken to the end.
struct breach_walk breaches_of(const struct comparison *comparison, size_t rule, size_t most);

// NULL at the end, and valid until the next call.
const struct breach *breaches_next(struct breach_walk *walk);
