// All instrumentation profiles of a build, merged, with the kinds kept apart.
#pragma once

#include "proto/model/profile/instr_set.h"
#include "proto/model/profile/profile_inputs.h"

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

struct instr_profile {
    uint32_t flags; // INSTR_KEPT_FLAGS
    uint32_t first_position;
    // By name and hash. Values are by site, the most frequent first, at most 255 to a site.
    ARRAY(struct instr_record) records;
    ARRAY(struct instr_conflict) conflicts;
    enum instr_repetition repetition;
    bool saturated;
};

struct instr_table {
    // Once finished, its names and binary ids are in bytewise order. Its records are those of every
    // shape, for the snapshot.
    struct instr_set set;
    ARRAY(struct instr_profile) profiles; // once finished; by flags
    struct profile_inputs inputs;
};

extern const struct table_type instr_table_type;

// "ir" or "front-end", and what else sets the kind apart: "ir-entry-first".
const char *instr_kind_name(uint32_t flags, struct arena *arena);

// Whether it has only records of the context-sensitive pass, which reports otherwise leave out.
bool instr_profile_is_context_sensitive(const struct instr_profile *profile);

// The sum of the counters that reports show.
uint64_t instr_profile_total(const struct instr_profile *profile);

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
