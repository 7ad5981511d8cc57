// Adds up what several units say of one function. It goes by function, so it is the same work for a
// whole build and for a shard of one.
#pragma once

#include "proto/model/object/location_table.h"

// From `parts`, fills in `functions`, `variable_files` and `set_sums`.
void location_merge_parts(struct location_table *table);
