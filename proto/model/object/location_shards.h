// The location table of a build that is too large for the coordinator. Each unit is cut into an
// outline, which the coordinator orders, and a *piece* for each shard that has any of its
// functions. One piece also carries the whole unit, for the snapshot. A shard merges its functions,
// and leaves them in the work folder, ranked (location_rows.h).
#pragma once

#include "proto/model/object/location_rows.h"
#include "proto/model/sharding.h"

#include <pthread.h>

extern const struct sharding location_sharding;

struct location_piece {
    struct object_source source;
    uint64_t content;  // of its unit
    struct bytes body; // of its unit, or empty
    struct location_part part;
};

// What the coordinator has of them.
struct location_shards {
    const struct depot *depot;
    pthread_mutex_t lock; // guards the depot's error
    ARRAY(const struct parcels *) sent;
    uint64_t counts[RANKING_COUNT];
    const struct parcel **units; // by unit
};

void location_shards_free(struct location_shards *shards); // takes NULL

// Whether it is an outline or a piece. Those never reach a snapshot.
bool location_segment_is_cut(struct bytes segment);
bool location_merge_cut(struct location_table *table, struct cursor *c,
                        const struct origin *origin);

// Any number of threads may call the rest at once.

struct bytes location_shards_load(struct location_shards *shards, const struct parcel *parcel,
                                  struct buffer *content);
void location_shards_fail(struct location_shards *shards, const struct error *cause);

// In place of the table's `encode`: the unit's segment as a zstd frame, in `content`, and its size.
struct bytes location_shards_packed_unit(struct location_shards *shards, size_t unit,
                                         struct buffer *content, uint64_t *plain_size);
