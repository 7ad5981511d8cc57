// Works out which spot of a function is which after an edit, from the remarks alone.
//
// Lines move with every edit, and last night's source is seldom at hand. What stays is the order of
// a function's decisions. So a comparison first pairs functions and files by name (identities.h),
// lays out each function's decisions in source order (decisions.h), and then aligns the two lists:
//
//     old   call f: inlined   loop: vectorized   loop: scalar   call g: inlined
//     new   call f: inlined                      loop: scalar   call g: too costly
//
// Here a loop was deleted, which is no loss, and g is no longer inlined, which is one. Only a pair
// can be a loss (remark_diff.c), so in doubt a spot stays single.
//
// Exact alignment takes the product of the two lengths. A long function is therefore first cut at
// *landmarks*: spots whose decisions and column occur just once on each side.
#pragma once

#include "coordinator/analysis/diff/decisions.h"

// Whether the tracks hold the same decisions in the same order: then each spot is its own partner.
bool tracks_agree(const struct track *old_track, const struct track *new_track);

// Initialises `spots` with the pairs. Spots of deleted, added and merely moved code stay single.
void tracks_align(struct matching *spots, const struct track *old_track,
                  const struct track *new_track);
