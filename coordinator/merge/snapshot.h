// results.optmill: every table of a dataset, versioned and checksummed. docs/snapshots.md has the
// layout.
#pragma once

#include "coordinator/merge/dataset.h"

#define SNAPSHOT_NAME "results.optmill"

// The dataset is finished.
void snapshot_encode(const struct dataset *dataset, unsigned threads, struct buffer *out);

// Merges nothing unless the whole is intact and of versions that we know.
bool snapshot_merge(struct dataset *dataset, struct bytes snapshot, const struct input *input,
                    unsigned threads, struct error *err);

// The same for the file at input->path.
bool snapshot_load(struct dataset *dataset, const struct input *input, unsigned threads,
                   struct error *err);
