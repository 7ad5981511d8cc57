// A share as a worker loads it from its pieces: all functions in one table for each side, but for
// the giants, whose pieces it opens one by one.
#pragma once

#include "coordinator/analysis/diff/blend.h"

// Fills in the share's giants, and then gives a table of the other functions. With `stubs` it also
// has the few rows of each giant that the roster goes by.
void share_find_giants(struct share *share);
struct blend *share_load(const struct share *share, enum side side, bool stubs);

// The inputs that have a giant's rows, each as a table.
void share_visit_pieces(const struct share *share, enum side side, part_visitor *visit,
                        void *context);
