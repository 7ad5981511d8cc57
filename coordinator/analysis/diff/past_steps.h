// What each night lost and gained, by which a revert is known.
//
// A change that loses optimizations often gains a few: a caller that no longer holds its callee is
// small enough to be inlined itself. Reverting the change loses those again, and that is no cause
// to fail. A gain that came without losses was meant, and losing it is. Zero-initialise it.
#pragma once

#include "coordinator/analysis/diff/remark_diff.h"

struct past_steps {
    ARRAY(struct past_step) rows;
    struct arena arena;
};

void past_steps_add(struct past_steps *steps, const struct remark_diff *diff, const char *night);

// By night, for the caller to free: whether most of its losses are regained. `steps` may be NULL.
bool *past_steps_find_reverted(const struct past_steps *steps, const struct remark_diff *diff);

// Marks the loss as suppressed if such a night gained it.
void past_steps_excuse(const struct past_steps *steps, const bool *reverted, struct change *loss);

void past_steps_free(struct past_steps *steps);
