// Instrumentation records without repeats: a worker's sum of some files, or a table's of all.
// Zero-initialise it.
#pragma once

#include "proto/base/sort.h"
#include "proto/model/profile/instr_format.h"
#include "proto/model/profile/instr_traces.h"
#include "proto/model/profile/profile_names.h"
#include "proto/model/table.h"

enum {
    INSTR_MAX_SITES = 0xFFFF, // of one kind in a record
    INSTR_SITE_KIND_SHIFT = 16,
    INSTR_ARRIVAL_INPUT_SHIFT = 32,
};

struct instr_value {
    uint32_t site;  // see instr_site
    uint32_t place; // in a finished profile: its index before values were ranked
    uint64_t value, count;
};

struct instr_values {
    struct instr_value *items;
    size_t count, capacity;
};

// Records of one function that cannot simply be added differ in this. They are kept side by side
// until every input is in and the first is known.
struct instr_shape {
    uint32_t flags; // INSTR_KIND_FLAGS
    uint32_t counter_count, bitmap_size;
    uint32_t site_counts[VALUE_KIND_COUNT];
    uint32_t is_mark;    // the first counter says "hot" or "warm"
    uint32_t is_indexed; // from a merged file, which may repeat the raw ones beside it
};

struct instr_record {
    uint32_t name;
    uint64_t hash; // of the function's control flow
    struct instr_shape shape;
    uint64_t arrival; // the input's position, and below it the record's place in that input
    uint64_t *counters;
    uint8_t *bitmap;
    // By site. LLVM breaks ties between counts by the order within a site, which is the input's
    // until a second record is added, and from then on that of the values.
    struct instr_values values;
};

// A kind of profile that some input had, even if it had no records.
struct instr_kind {
    uint32_t flags; // INSTR_KEPT_FLAGS; those beyond the kind if any such input had them
    uint32_t first_position;
};

struct instr_set {
    struct profile_names names;
    ARRAY(struct instr_kind) kinds;
    ARRAY(struct instr_record) records;
    struct interner binary_ids;
    struct instr_traces traces;
    struct hash_index index;
    uint32_t expected; // the record after the last one added: a program's runs have one order
    struct instr_values sorted, merged; // working memory
    struct arena arena;
};

static inline uint32_t instr_site(uint32_t kind, uint32_t index)
{
    return kind << INSTR_SITE_KIND_SHIFT | index;
}

static inline uint32_t instr_value_kind(const struct instr_value *value)
{
    return value->site >> INSTR_SITE_KIND_SHIFT;
}

static inline uint64_t instr_arrival(uint32_t position, uint32_t place)
{
    return (uint64_t)position << INSTR_ARRIVAL_INPUT_SHIFT | place;
}

static inline uint32_t instr_record_position(const struct instr_record *record)
{
    return (uint32_t)(record->arrival >> INSTR_ARRIVAL_INPUT_SHIFT);
}

void instr_set_add_kind(struct instr_set *set, uint32_t flags, uint32_t position);

// Adds `weight` times a record, which is copied. Sets its is_mark.
void instr_set_add(struct instr_set *set, struct instr_record *record, uint64_t weight);

// `weight` times a record. The caller frees its values; the rest is in `arena`.
struct instr_record instr_record_copy(const struct instr_record *record, uint64_t weight,
                                      struct arena *arena);

// Adds counters to as many counters. Of two marks the hotter is kept.
void instr_record_add_counters(struct instr_record *sum, const uint64_t *counters, uint64_t weight);

// A site may repeat a value, as every unknown call target is 0. Repeats stay apart, because their
// sum could outrank a known target; they pair up from the largest count down.
void instr_values_add(struct instr_set *set, struct instr_values *sum,
                      const struct instr_value *values, size_t count, uint64_t weight);

void instr_set_free(struct instr_set *set);

// The encoding of TABLE_INSTRUMENTATION. Numbers are ULEB128; hashes and values take 8 bytes.
//
//     segment   kinds, binary ids, names, each counted; traces, if a kind is temporal;
//               records to the end
//     kind      flags, input
//     record    name, hash, flags, is_indexed, input, place, counters (counted), bitmap (sized),
//               three site counts, values (counted: site, value, count)
//
// An input is an index into the origin's.
struct instr_selection {
    // Ids, in these entries. The names of the records need not be among the names.
    const struct sort_entry *names, *records;
    size_t name_count, record_count;
    bool with_head; // the kinds, the binary ids and the traces
};

void instr_set_encode_some(const struct instr_set *set, struct instr_selection selection,
                           struct buffer *out);

// All of it.
void instr_set_encode(const struct instr_set *set, struct buffer *out);

bool instr_set_merge(struct instr_set *set, struct bytes segment, const struct origin *origin,
                     struct error *err);
