// The tables of one build, while segments are merged into them.
//
// Segments arrive in whatever order workers finish, from the cache or from snapshots, yet reports
// must not differ by a byte. Two steps see to that. Merging is associative and commutative: counts
// are saturating sums, hotness is a maximum, and a row that depends on order carries its input's
// position. Ids are still handed out on arrival, so finishing then sorts every table, and renumbers
// it, by content alone. Nothing may read a table before that, and nothing changes one after it.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/sharding.h"

#include <pthread.h>

// Those that reports and comparisons read only through their readers: see sharding.h.
#define BOUNDED_TABLES \
    (TABLE_BIT(TABLE_FUNCTIONS) | TABLE_BIT(TABLE_LOCATIONS) | TABLE_BIT(TABLE_PROBES) | \
     TABLE_BIT(TABLE_SAMPLES) | TABLE_BIT(TABLE_INSTRUMENTATION) | TABLE_BIT(TABLE_TRACES) | \
     TABLE_BIT(TABLE_COUNTERS) | TABLE_BIT(TABLE_TIMERS))

// A segment that was not merged, but put in the work folder.
struct spilled {
    struct parcel parcel;
    // Of its origin.
    const char *path;
    enum input_kind kind;
    uint32_t position, part, ordinal, version;
    uint64_t weight;
};

struct spill {
    const struct depot *depot; // NULL if all must be merged
    uint64_t limit;            // on the weight of those that are
    bool at_once;              // the inputs are sure to pass it
    _Atomic uint64_t pending;  // the most that merges under way will add to it
    ARRAY(struct spilled) segments;
    struct arena arena;
};

// Of a table that holds only a summary of its rows (shards.h).
struct shards {
    const struct reduce_farm *farm; // NULL for any other table
    ARRAY(struct parcels) sent;     // by shard
};

struct table_set {
    void *tables[TABLE_COUNT];
    pthread_mutex_t turns[TABLE_COUNT];
    struct dataset dataset;           // the same tables, for once they are finished
    struct spill spills[TABLE_COUNT]; // each under its table's turn
    _Atomic uint32_t spilling;        // the TABLE_BITs of those that have begun
    _Atomic uint32_t outgrown;        // likewise, of those that will not get their rows back
    bool only_digests;                // are kept of the remarks
    struct shards shards[TABLE_COUNT];
};

void table_set_init(struct table_set *merged);
void table_set_free(struct table_set *merged);

// Any number of threads may call this at once.
bool table_set_merge(struct table_set *merged, enum table_id table, struct bytes segment,
                     const struct origin *origin, struct error *err);

// Whether the workers are needed beyond the reading.
static inline bool table_set_is_large(const struct table_set *merged)
{
    return merged->spilling || merged->outgrown;
}

// Takes note of a segment that is in the work folder.
void table_set_add_spilled(struct table_set *merged, enum table_id table, struct parcel parcel,
                           const struct origin *origin);

// Merges a finished table, or one of its segments. These are no inputs, and may be few however
// large those are: they are spilled only once the limit is reached.
void table_set_add_table(struct table_set *merged, enum table_id id, const void *table);
void table_set_add_segment(struct table_set *merged, enum table_id id, struct bytes segment,
                           uint32_t ordinal);

// For what the coordinator itself finds wrong with an input. Any thread may call it, at any time.
void table_set_add_problem(struct table_set *merged, const char *path, enum severity severity,
                           const struct error *err);

// After the last merge. The tables are then in order and read-only.
void table_set_finish(struct table_set *merged, unsigned threads);
