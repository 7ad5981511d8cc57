// Holds a comparison against the user's rules.
#pragma once

#include "coordinator/analysis/diff/comparison.h"

// Fills in the comparison's gate, and marks the losses and gaps that are suppressed.
void gate_judge(struct comparison *comparison);
void gate_free(struct gate *gate);
