// What every table can do. Rows travel as *segments*: self-contained byte strings in the table's
// own encoding. Readers emit segments, the coordinator merges them, and a snapshot is a finished
// table encoded as segments again, so one decoder serves the wire, the cache and the snapshot.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"
#include "proto/model/input.h"

enum table_id {
    TABLE_PROBLEMS,
    TABLE_REMARKS,
    TABLE_FUNCTIONS,
    TABLE_LOCATIONS,
    TABLE_PROBES,
    TABLE_SAMPLES,
    TABLE_INSTRUMENTATION,
    TABLE_TRACES,
    TABLE_COUNTERS,
    TABLE_TIMERS,
    TABLE_PROVENANCE,
    TABLE_RECORDINGS,
    TABLE_DIGESTS,
    TABLE_COUNT
};

#define TABLE_BIT(id) (UINT32_C(1) << (id))

// Where a segment came from. A reader's segment holds nothing that depends on the input's path or
// position, so that a cached one serves every checkout; the merge takes those from here.
struct origin {
    // inputs[0] is the input that was read, or the snapshot. A segment that a reader merged from a
    // group of inputs refers to them by index.
    const struct input *inputs;
    size_t input_count;
    uint32_t ordinal; // how many segments the input gave before this one
    uint32_t version; // of the encoding, if it is from a snapshot; 0 stands for the current one
};

struct table_type {
    const char *name; // in snapshots
    uint32_t version; // of the segment encoding; `merge` takes this one and all before it

    void *(*create)(void);
    void (*destroy)(void *table);

    // Associative and commutative: segments arrive in any order. They are untrusted, and are gone
    // after the call. Calls on one table take turns unless `concurrent` is set.
    bool (*merge)(void *table, struct bytes segment, const struct origin *origin,
                  struct error *err);
    bool concurrent;

    // Called once, after the last merge, also on an empty table. Puts the table in an order that
    // depends on its content alone; from here on it is read-only.
    void (*finish)(void *table, unsigned threads);

    // A finished table as segments, none if it is empty. Several may be encoded at once.
    size_t (*segment_count)(const void *table);
    void (*encode)(const void *table, size_t segment, struct buffer *out);

    // NULL unless workers can merge it: sharding.h says how a table opts in.
    const struct sharding *sharding;
};

const struct table_type *table_type_of(enum table_id id);
