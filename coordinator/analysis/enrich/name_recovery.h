// Finds the names that a sample profile holds only as hashes.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/base/interner.h"
#include "proto/model/profile/sample_table.h"

// Whether there are any such names.
bool sample_names_are_hashed(const struct sample_table *table);

// From the objects, remarks, time traces and instrumentation profiles of `sources`, which may hold
// `table`, and with `from_symbol_lists` from the table's own. Puts the table in order again if any
// was found.
void recover_sample_names(struct sample_table *table, const struct dataset *sources,
                          bool from_symbol_lists, unsigned threads);

// For a build that is split. Before a meeting, partitions tell the names that they have, and the
// coordinator asks for those that it lacks. After it, those join the strings of its remarks.
void sample_names_exchange(const struct dataset *dataset);
void sample_names_receive(const struct dataset *dataset, struct interner *strings);
