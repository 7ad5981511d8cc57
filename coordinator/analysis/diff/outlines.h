// A function is known by its *outline*: the calls and loops of its own body, whatever became of
// them. Two are one if they are in one file, have the same outline, and no other function that came
// or went there has it too. The more of an outline is ignored, the more of it there must be.
#pragma once

#include "coordinator/analysis/diff/matching.h"
#include "coordinator/analysis/diff/renames.h"
#include "coordinator/analysis/diff/shares.h"

// Joins the singles that the shares' outlines leave no doubt about, and lists them as renames.
// `keys` numbers the matching's items. Returns whether there were any.
bool outlines_pair(struct answers outlines, const struct id_map keys[SIDE_COUNT],
                   struct matching *singles, struct renames *renames);
