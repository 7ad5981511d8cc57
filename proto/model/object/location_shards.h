// The location table of a build that is too large for the coordinator (object_shards.h). Each unit
// is cut into an outline, and a *piece* for each shard that has any of its functions. One piece
// also carries the whole unit, for the snapshot. A shard merges its functions, and ranks them.
#pragma once

#include "proto/model/object/location_rows.h"
#include "proto/model/object/object_shards.h"

extern const struct sharding location_sharding;

struct location_piece {
    struct object_source source;
    uint64_t content;  // of its unit
    struct bytes body; // of its unit, or empty
    struct location_part part;
};

// What follows the mark and the content.
bool location_merge_piece(struct location_table *table, struct cursor *c,
                          const struct origin *origin, uint64_t content);
