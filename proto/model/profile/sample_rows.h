// Turns trees back into a segment, which lists only the names that they use.
#pragma once

#include "proto/base/id_map.h"
#include "proto/model/profile/sample_segment.h"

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

// Appends the segment, and frees the rows.
void sample_rows_finish(struct sample_rows *rows, struct buffer *out);
