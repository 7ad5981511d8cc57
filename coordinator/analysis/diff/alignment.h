// Works out which spot of a function is which after an edit, from the remarks alone.
#pragma once

#include "coordinator/analysis/diff/decisions.h"

// Whether the tracks hold the same decisions in the same order: then each spot is its own partner.
bool tracks_agree(const struct track *old_track, const struct track *new_track);

// Initialises `spots` with the pairs. Spots of deleted, added and merely moved code stay single.
void tracks_align(struct matching *spots, const struct track *old_track,
                  const struct track *new_track);
