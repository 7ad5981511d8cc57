// What a history's losses are measured from: the first night, and for a function that came later,
// the night before its first loss.
#pragma once

#include "coordinator/analysis/diff/blend.h"
#include "coordinator/analysis/diff/comparison.h"

// Call it with each step in turn; `*first_seen` starts as NULL. `known` has hashes of the stable
// names that it stands for.
void first_seen_extend(struct blend **first_seen, struct id_map *known,
                       const struct comparison *step, unsigned threads);
