// How a table outgrows the coordinator. There are two ways.
//
// Workers merge one that is keyed by function. Its segments go to the work folder, and workers cut
// them by a hash of the function into *shards*, and merge each shard into a table of its own
// (coordinator/merge/shards.h). Such a table has `split`, `send` and `receive`, and its readers
// must not merge groups of inputs (worker/job.h). For more work on the shards, list reducers in
// coordinator/cli/reducers.c, and run them with the table set's `shards`. The ports of their
// parcels are the table's own affair.
//
// Any other has `store`. The coordinator merges it, and has it move its rows to a pile (pile.h)
// whenever they reach the limit.
//
// Either way the finished table holds only a summary, and its rows come through its readers. So a
// command names it in the `bounded` of its pipeline_request only if it uses nothing else.
//
// No result may show which way a table took, or how many shards there were.
#pragma once

#include "proto/model/parcel.h"
#include "proto/model/table.h"

enum { MOST_SHARDS = 4096 };

// The count is a power of two, and a shard is a range of hashes: shard after shard, rows that are
// in order of hash stay so.
static inline size_t shard_of(uint64_t hash, size_t count)
{
    return (size_t)((hash >> 32) * count >> 32);
}

// What one segment is cut into. Each buffer starts empty, and gets one segment or nothing.
struct segment_cut {
    struct buffer *pieces; // by shard
    size_t count;
    struct buffer kept; // what belongs to no function: the coordinator merges it
};

struct segment_sink {
    void (*take)(void *context, struct bytes segment);
    void *context;
};

struct sharding {
    // About the memory that an unfinished table holds. It is asked while merges go on, unless those
    // take turns.
    uint64_t (*weight)(const void *table);
    unsigned most_weight_per_byte; // of its segments, once finished too
    // The weight that an input is likely to add, if it repeats nothing.
    uint64_t (*guess)(const struct input *input);

    // Between merges. The depot outlives the table's last use, and takes any failure.
    void (*store)(void *table, const struct depot *depot);

    // The parts are merged with the segment's origin, and must be of the current version. `version`
    // is the origin's. Check all that `merge` would: false costs this segment, while a piece that
    // cannot be merged fails the run.
    bool (*split)(struct bytes segment, uint32_t version, struct segment_cut *cut,
                  struct error *err);

    // Optional. Moves the rows out of an unfinished table, as segments that will be merged with the
    // origin of a snapshot. Without it, the table is finished, encoded and replaced by an empty
    // one.
    void (*evict)(void *table, const struct segment_sink *sink);

    // Optional. What each shard must know of the coordinator's table, which has all that was kept.
    void (*brief)(void *table, struct buffer *out);
    // On a worker, with a shard that is merged but not finished. Stores a summary, and any rows
    // that will be wanted, in parcels of a size that the coordinator can hold.
    void (*send)(void *shard, struct cursor *brief, const struct depot *depot);
    // Takes what one shard stored, in that order; shard after shard, before the table is finished.
    // The parcels and the depot outlive it. So it may load just the summary, and have `encode` pass
    // the rows to the snapshot as they are. A failure goes to the depot's error.
    void (*receive)(void *table, const struct parcels *sent, const struct depot *depot);
};
