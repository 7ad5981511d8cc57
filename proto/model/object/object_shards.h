// What the tables of locations and of probes share when workers merge them. The coordinator keeps
// an *outline* of each unit or file, and orders those. The shards leave in the work folder each
// one's segment, packed for the snapshot, and their rows as *runs*: small parcels, in order.
#pragma once

#include "proto/model/object/object_source.h"
#include "proto/model/sharding.h"

#include <pthread.h>

enum { HASH_SIZE = 8, MOST_RANKINGS = 4 };

// A run's port is the number of its ranking.
enum { PORT_OF_SUMMARY = MOST_RANKINGS, PORT_OF_PACKED };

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

// Call it after each row has been added to `parcel`.
void object_store_run(const struct depot *depot, uint32_t ranking, struct buffer *parcel,
                      bool is_last);

// The coordinator's.
struct object_shards {
    const struct depot *depot;
    pthread_mutex_t lock; // guards the depot's error
    ARRAY(const struct parcels *) sent;
    uint64_t counts[MOST_RANKINGS]; // of rows
    const struct parcel **packed;   // by segment
    size_t segment_count;
};

struct object_shards *object_shards_new(size_t segment_count);
void object_shards_free(struct object_shards *shards); // takes NULL

// A summary starts with the shard's counts of rows. Returns the rest of it, which is in `content`.
struct cursor object_shards_receive(struct object_shards *shards, const struct parcels *sent,
                                    const struct depot *depot, struct buffer *content);

// From here on any number of threads may use the shards, and a failure goes to their depot.

// The table's `encode`.
void object_shards_encode(struct object_shards *shards, size_t segment, struct buffer *out);

// The same segment as a zstd frame, in `content`, and its size.
struct bytes object_shards_packed(struct object_shards *shards, size_t segment,
                                  struct buffer *content, uint64_t *plain_size);

// Interleaves the runs of one ranking. Set the members down to `context` and zero the rest.
struct run_merger {
    struct object_shards *shards;
    uint32_t ranking;
    size_t row_size;
    // The row may borrow from the cursor, which is failed if it is of no use.
    void (*decode)(const void *context, struct cursor *c, void *row);
    bool (*goes_after)(const void *context, const void *a, const void *b);
    const void *context;

    struct shard_run *runs;
    ARRAY(uint32_t) waiting; // the runs that have a row; the last has the first
    struct error err;
};

// Valid until the next call. NULL at the end, and the next call starts again.
const void *run_merger_next(struct run_merger *merger);
void run_merger_free(struct run_merger *merger);
