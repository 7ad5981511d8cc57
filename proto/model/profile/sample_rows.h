// Turns trees back into a segment, which lists only the names that they use.
#pragma once

#include "proto/base/id_map.h"
#include "proto/model/profile/sample_segment.h"

// A segment's names, for decoding its functions without a table. The texts are borrowed.
struct listed_names {
    struct bytes *texts;
    uint64_t *guids; // of those without a text
    uint32_t *ids;   // each its own index
    size_t count;
};

void listed_names_decode(struct listed_names *names, struct cursor *c, size_t count);
void listed_names_free(struct listed_names *names);

// Set the first two, and zero the rest.
struct sample_rows {
    const struct bytes *texts; // by name, as are the GUIDs of those that have none
    const uint64_t *guids;
    struct sample_segment segment;
    struct id_map used;
    struct sample_frames key;
};

// Returns its index in the segment.
uint32_t sample_rows_use_name(struct sample_rows *rows, uint32_t name);

// The tree may have several roots, which are rivals.
void sample_rows_add(struct sample_rows *rows, const struct sample_frames *key,
                     const struct sample_tree *tree);

// By name.
void sample_rows_mark_used(const struct sample_rows *rows, bool *used);

// Appends the segment, and frees the rows.
void sample_rows_finish(struct sample_rows *rows, struct buffer *out);
