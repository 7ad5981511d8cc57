// Finds the names that a sample profile holds only as hashes.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/profile/sample_table.h"

// Whether there are any such names.
bool sample_names_are_hashed(const struct sample_table *table);

// From the objects, remarks and instrumentation profiles of `sources`, which may hold `table`, and
// with `from_symbol_lists` from the table's own. Puts the table in order again if any was found.
void recover_sample_names(struct sample_table *table, const struct dataset *sources,
                          bool from_symbol_lists, unsigned threads);
