// What the tables of locations and of probes share when workers merge them. The coordinator keeps
// an *outline* of each unit or file, and orders those. The shards leave in the work folder each
// one's segment, packed for the snapshot, and their rows as runs (pile.h).
#pragma once

#include "proto/model/object/object_source.h"
#include "proto/model/pile.h"
#include "proto/model/sharding.h"

#include <pthread.h>

enum { HASH_SIZE = 8, MOST_RANKINGS = 5 };

// Beside runs, whose key is the number of their ranking.
enum { PORT_OF_SUMMARY, PORT_OF_PACKED };

// A reader's segment starts with 0 or 1. What is cut from it starts with one of these, and a hash
// of its content. Those never reach a snapshot.
enum cut_mark { MARK_OUTLINE = 2, MARK_PIECE };

void object_cut_begin(struct buffer *out, enum cut_mark mark, uint64_t content);

// 0 if the segment is not cut. Otherwise it moves past the mark and the content.
enum cut_mark object_cut_open(struct cursor *c, const struct origin *origin, uint64_t *content);

// Stands for a unit or a file in a briefing.
uint64_t object_cut_key(const struct object_source *source, uint64_t content);

// A shard's side. `body` is all of the segment but its source.
void object_store_packed(const struct depot *depot, uint32_t segment,
                         const struct object_source *source, struct bytes body);

// The coordinator's.
struct object_shards {
    const struct depot *depot;
    pthread_mutex_t lock; // guards the depot's error
    struct pile rankings[MOST_RANKINGS];
    uint64_t counts[MOST_RANKINGS]; // of rows
    const struct parcel **packed;   // by segment
    size_t segment_count;
};

// `order` is that of the runs.
struct object_shards *object_shards_new(size_t segment_count, const char *order);
void object_shards_free(struct object_shards *shards); // takes NULL

// A summary starts with the shard's counts of rows. Returns the rest of it, which is in `content`.
struct cursor object_shards_receive(struct object_shards *shards, const struct parcels *sent,
                                    const struct depot *depot, struct buffer *content);

void object_shards_finish(struct object_shards *shards); // takes NULL

// From here on any number of threads may use the shards, and a failure goes to their depot.

// The table's `encode`.
void object_shards_encode(struct object_shards *shards, size_t segment, struct buffer *out);

// The same segment as a zstd frame, in `content`, and its size.
struct bytes object_shards_packed(struct object_shards *shards, size_t segment,
                                  struct buffer *content, uint64_t *plain_size);
