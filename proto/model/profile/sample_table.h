// All sample profiles of a build, merged, with the kinds kept apart.
#pragma once

#include "proto/model/profile/profile_inputs.h"
#include "proto/model/profile/profile_names.h"
#include "proto/model/profile/sample_segment.h"
#include "proto/model/shelf.h"
#include "proto/model/table.h"

#include <pthread.h>

struct sample_function {
    struct sample_frames key;
    union {
        struct sample_sum sum;   // until finished
        struct sample_tree tree; // the root and its head come first
    };
    uint32_t key_rank; // its place among the profile's functions in order of key

    // Only where checksums disagreed. A snapshot stores `rivals`, because merged with an earlier
    // one it may find another winner.
    struct sample_conflicts conflicts;
    struct sample_tree rivals;
};

struct sample_profile {
    uint32_t kind; // SAMPLE_PROBES and SAMPLE_CONTEXTS
    bool present;
    ARRAY(struct sample_function *) functions; // by total, the largest first, then by key
    struct interner symbols;                   // of the profiled binaries, in bytewise order
    uint32_t first_position;                   // of its inputs
    uint32_t flow_position;                    // of the last that said whether it is flow-sensitive
    bool flow_sensitive;
    bool saturated, has_vtables;
    uint32_t attributes;        // all that any node has
    ARRAY(size_t) segment_ends; // once finished

    // If the table is shelved, `functions` has only outlines of those that have conflicts.
    struct shelf shelf;
    uint64_t shelved_total;

    // Until finished.
    struct interner keys;                    // numbers the functions that have callers
    ARRAY(struct sample_function *) by_key;  // those
    ARRAY(struct sample_function *) by_name; // the others; NULL where there is none
};

enum { SAMPLE_TREE_LOCKS = 64 };

struct sample_table {
    struct profile_names names; // once finished, ids are in the order of the names
    struct sample_profile profiles[SAMPLE_KIND_COUNT]; // by kind
    struct profile_inputs inputs;

    // When workers merge it (sample_shards.h).
    bool keeps_outlines;       // set beforehand; otherwise it is shelved
    const struct depot *depot; // if it is
    struct parcels segments;   // of the shards

    _Atomic uint64_t weight; // about the memory that merging has taken
    struct arena arena;
    pthread_mutex_t lock;                          // of all but the trees
    pthread_mutex_t tree_locks[SAMPLE_TREE_LOCKS]; // shared out among the functions
};

extern const struct table_type sample_table_type;

// "line", "probe", "context-line" or "context-probe".
const char *sample_kind_name(uint32_t kind);

// Of an unfinished table, under its lock. One that is new has no tree yet.
struct sample_function *sample_profile_function(struct sample_table *table,
                                                struct sample_profile *profile,
                                                const struct sample_frames *key);

// Frees what only merging needs.
void sample_profile_end_merging(struct sample_profile *profile);

static inline size_t sample_profile_count(const struct sample_profile *profile)
{
    return profile->shelf.depot ? profile->shelf.count : profile->functions.count;
}

// Gives a finished profile's functions, wherever they are. Set `profile` and zero the rest.
struct sample_reader {
    const struct sample_profile *profile;
    struct shelf_reader shelved;
    struct sample_function function;
};

// By its place in the profile's order. Valid until the next call. It is quickest to ask in order.
const struct sample_function *sample_reader_get(struct sample_reader *reader, size_t number);
void sample_reader_free(struct sample_reader *reader);

// Fills a new table with what a shelved one holds in memory. sample_table_reorder shelves it.
void sample_table_copy_outline(struct sample_table *copy, const struct sample_table *table);

// The sum of its functions' totals.
uint64_t sample_profile_total(const struct sample_profile *profile);

// Puts a finished table in order again after texts were added to its names.
void sample_table_reorder(struct sample_table *table, unsigned threads);

static inline uint32_t sample_function_name(const struct sample_function *function)
{
    return array_last(&function->key)->name;
}

static inline uint64_t sample_function_total(const struct sample_function *function)
{
    return function->tree.items[0].count;
}

static inline uint64_t sample_function_head(const struct sample_function *function)
{
    return function->tree.items[1].count;
}

// Appends "3", or with a discriminator "3.1".
static inline void sample_location_print(uint32_t offset, uint32_t discriminator,
                                         struct buffer *out)
{
    buffer_add_decimal(out, offset);
    if (discriminator) {
        buffer_add_byte(out, '.');
        buffer_add_decimal(out, discriminator);
    }
}

// Appends "leaf", or "main:3 @ caller:1.2 @ leaf".
void sample_key_print(const struct profile_names *names, const struct sample_frames *key,
                      struct buffer *out);
