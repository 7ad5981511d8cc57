// All instrumentation profiles of a build, merged, with the kinds kept apart.
#pragma once

#include "proto/model/pile.h"
#include "proto/model/profile/instr_set.h"
#include "proto/model/profile/profile_inputs.h"
#include "proto/model/shelf.h"

// For input.options.
enum {
    INSTR_OPTION_SUM_ALL = 1,     // an indexed file is one more input, even if it repeats raw ones
    INSTR_OPTION_CORRELATED = 2,  // a raw file must be one that needs its program
    INSTR_OPTION_ANY_COUNTS = 4,  // a raw file with an impossible count is still read
    INSTR_OPTION_TRACES = 8,      // temporal traces are kept,
    INSTR_OPTION_TRACE_SHIFT = 8, // each cut to the length in the bits from here on
    INSTR_LONGEST_TRACE = 0xFFFFFF,
};

static inline uint32_t instr_options_for_traces(uint64_t length)
{
    uint32_t capped = length < INSTR_LONGEST_TRACE ? (uint32_t)length : INSTR_LONGEST_TRACE;
    return INSTR_OPTION_TRACES | capped << INSTR_OPTION_TRACE_SHIFT;
}

// How a profile's indexed files stand to its other inputs.
enum instr_repetition {
    INSTR_ONE_SOURCE,  // there are not both
    INSTR_REPEATED,    // they hold the same counts, and were left out
    INSTR_BOTH_COUNTED // they differ, and were added
};

enum instr_mismatch { MISMATCH_COUNTERS, MISMATCH_BITMAP, MISMATCH_VALUE_SITES };

// A record that was left out, wholly or in part, because an earlier one had another shape.
struct instr_conflict {
    uint32_t name, position;
    enum instr_mismatch mismatch;
};

// What tells an instr_repetition: by whether they are indexed, a fingerprint of the records'
// counts.
struct instr_sources {
    bool seen[2];
    uint64_t fingerprints[2];
};

struct instr_profile {
    uint32_t flags; // INSTR_KEPT_FLAGS
    uint32_t first_position;
    // By name and hash. Values are by site, the most frequent first, at most 255 to a site.
    ARRAY(struct instr_record) records;
    ARRAY(struct instr_conflict) conflicts;
    enum instr_repetition repetition;
    bool saturated;
    struct instr_sources sources;
    // Of the whole table's records, wherever they are; and of those that are not context-sensitive.
    size_t record_count, plain_count;
};

struct instr_table {
    // Once finished, its names and binary ids are in bytewise order. Its records are those of every
    // shape, for the snapshot.
    struct instr_set set;
    ARRAY(struct instr_profile) profiles; // once finished; by flags
    struct profile_inputs inputs;

    uint64_t weight; // about the memory that merging has taken

    // Once finished. A segment has the names whose GUIDs are in one range, and their records.
    size_t segment_count;
    struct sort_entry *names_by_segment, *records_by_segment;

    // If it outgrew memory, it ends as an outline: its profiles have no records, and it has only
    // the names of its conflicts and rivals. The shelf has its segments.
    struct pile stored;
    struct shelf shelf;
    const struct instr_table *outline; // of a part
};

// A finished table in *parts*: tables with the same profiles, each with the functions of one range
// of GUIDs, as shard_of gives it. One that is in memory is its own only part. Set `whole` and zero
// the rest.
struct instr_parts {
    const struct instr_table *whole;
    struct instr_table *loaded;
    size_t number; // of that
};

static inline size_t instr_part_count(const struct instr_table *table)
{
    return table->shelf.count ? table->shelf.count : 1;
}

// Valid until another is asked for.
const struct instr_table *instr_parts_get(struct instr_parts *parts, size_t number);
void instr_parts_free(struct instr_parts *parts);

// For the table's own code (instr_store.c).
extern const struct sharding instr_sharding;
void instr_table_shelve(struct instr_table *table); // in place of finishing it
size_t instr_segments_for(size_t names);
enum instr_repetition instr_repetition_of(const struct instr_sources *sources);

extern const struct table_type instr_table_type;

// "ir" or "front-end", and what else sets the kind apart: "ir-entry-first".
const char *instr_kind_name(uint32_t flags, struct arena *arena);

// Whether it has only records of the context-sensitive pass, which reports otherwise leave out.
static inline bool instr_profile_is_context_sensitive(const struct instr_profile *profile)
{
    return profile->record_count && !profile->plain_count;
}

// The records in the order of the inputs. The caller frees the list.
const struct instr_record **instr_records_as_read(const struct instr_profile *profile);

// The sum and the largest of a record's counters; 0 if they are a mark.
uint64_t instr_record_total(const struct instr_record *record);
uint64_t instr_record_peak(const struct instr_record *record);

static inline bool instr_record_is_context_sensitive(const struct instr_record *record)
{
    return record->shape.flags & INSTR_IR && record->hash & INSTR_HASH_CONTEXT_SENSITIVE;
}

// How many kinds of value it has sites for.
static inline uint32_t instr_record_value_kinds(const struct instr_record *record)
{
    uint32_t kinds = 0;
    for (size_t kind = 0; kind < VALUE_KIND_COUNT; kind++)
        kinds += record->shape.site_counts[kind] > 0;
    return kinds;
}

// How many values from index `*at` on belong to `site`. Moves `*at` past them.
static inline size_t instr_values_take(const struct instr_values *values, size_t *at, uint32_t site)
{
    size_t first = *at;
    while (*at < values->count && values->items[*at].site == site)
        ++*at;
    return *at - first;
}
