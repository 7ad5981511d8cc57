// results.optmill: every table of a dataset, versioned and checksummed. docs/snapshots.md has the
// layout.
#pragma once

#include "coordinator/merge/table_set.h"
#include "proto/base/array.h"

struct packed_segment {
    enum table_id table;
    uint64_t plain_size;
    struct buffer packed;
};

// A snapshot on its way. Its segments can be packed in any order.
struct snapshot_writer {
    const struct dataset *dataset;
    ARRAY(struct packed_segment) segments; // table by table
    size_t starts[TABLE_COUNT + 1];        // of each table's segments
};

void snapshot_writer_init(struct snapshot_writer *writer, const struct dataset *dataset);
void snapshot_writer_free(struct snapshot_writer *writer);

// Several may be packed at once.
void snapshot_pack_segment(struct snapshot_writer *writer, size_t segment);

// Adds the snapshot to `out`, once every segment is packed.
void snapshot_assemble(struct snapshot_writer *writer, struct buffer *out);

// All at once.
void snapshot_encode(const struct dataset *dataset, unsigned threads, struct buffer *out);

// Merges nothing unless the whole is intact and of versions that we know.
bool snapshot_merge(struct table_set *merged, struct bytes snapshot, const struct input *input,
                    unsigned threads, struct error *err);

// The same for the file at input->path.
bool snapshot_load(struct table_set *merged, const struct input *input, unsigned threads,
                   struct error *err);
