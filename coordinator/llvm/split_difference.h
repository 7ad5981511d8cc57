// opt-diff for builds that outgrow memory. Both are cut at the same places, and a `difference` task
// writes the documents of one partition as a run (pile.h).
#pragma once

#include "coordinator/llvm/exact_difference.h"
#include "coordinator/merge/table_set.h"
#include "proto/model/pile.h"

struct split_difference {
    struct pile documents;
    uint64_t hottest[SIDE_COUNT];
};

// The builds' tables are not finished, and what they have spilled is in the farm's depot. A failure
// goes there too.
void split_difference_find(struct split_difference *difference,
                           struct table_set *builds[SIDE_COUNT], const struct reduce_farm *farm,
                           unsigned threads);

// Appends the document that a reader of the pile has given.
void split_difference_add(const struct split_difference *difference, struct cursor *record,
                          struct buffer *out);

void split_difference_run(struct reduction *task);
