// results.optmill: every table of a dataset, versioned and checksummed. docs/snapshots.md has the
// layout.
#pragma once

#include "coordinator/merge/dataset.h"

#define SNAPSHOT_NAME "results.optmill"

// A snapshot on its way. Tables can be packed at different times, each before anything changes it.
struct snapshot_writer {
    const struct dataset *dataset; // finished
    struct snapshot_table {
        size_t count;
        struct packed_segment *segments; // NULL until the table is packed
    } tables[TABLE_COUNT];
};

// `tables` has a bit for each table_id.
void snapshot_pack(struct snapshot_writer *writer, unsigned tables, unsigned threads);

// Packs the other tables, and adds the whole to `out`.
void snapshot_finish(struct snapshot_writer *writer, unsigned threads, struct buffer *out);
void snapshot_writer_free(struct snapshot_writer *writer);

// All at once.
void snapshot_encode(const struct dataset *dataset, unsigned threads, struct buffer *out);

// Merges nothing unless the whole is intact and of versions that we know.
bool snapshot_merge(struct dataset *dataset, struct bytes snapshot, const struct input *input,
                    unsigned threads, struct error *err);

// The same for the file at input->path.
bool snapshot_load(struct dataset *dataset, const struct input *input, unsigned threads,
                   struct error *err);
