// An optimization remark, as ids into the tables of whatever holds it: a remark_batch in a worker,
// a remark_table in the coordinator.
#pragma once

#include "proto/base/bytes.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"

enum remark_kind {
    REMARK_PASSED,
    REMARK_MISSED,
    REMARK_ANALYSIS,
    REMARK_ANALYSIS_FP_COMMUTE,
    REMARK_ANALYSIS_ALIASING,
    REMARK_FAILURE,
    REMARK_KIND_COUNT
};

// Only opt-diff's output has sides.
enum remark_side { REMARK_PLAIN, REMARK_ADDED, REMARK_REMOVED, REMARK_SIDE_COUNT };

enum hotness_source { HOTNESS_NONE, HOTNESS_RECORDED, HOTNESS_ESTIMATED };

#define REMARK_NO_FILE UINT32_MAX

struct remark_place {
    uint32_t file; // a string, or REMARK_NO_FILE with line and column 0
    uint32_t line, column;
};

#define REMARK_NOWHERE ((struct remark_place){REMARK_NO_FILE, 0, 0})

// What a remark is about. A build has a few hundred.
struct remark_topic {
    uint32_t kind, side; // the enums above
    uint32_t pass, name; // strings
};

struct remark_argument {
    uint32_t key, value; // strings
    struct remark_place place;
};

// The values of its arguments, joined, are the remark's text. Many remarks share one.
struct remark_message {
    const uint32_t *arguments;
    size_t count;
};

// The first four fields are the key: remarks that agree in them are one row.
struct remark {
    uint32_t topic;
    uint32_t function; // a string: the linkage name
    uint32_t message;
    struct remark_place place;
    uint64_t hotness; // the largest that the compiler recorded; analysis asks remark_hotness
    uint32_t count;   // of occurrences
    enum hotness_source hotness_source;
};

// A source file that remarks or their arguments name, and the folder of a remark file that does:
// the first place to look for it.
struct remark_source {
    uint32_t file, folder; // strings
};

// The YAML tag, less its "!".
const char *remark_kind_name(enum remark_kind kind);
bool remark_kind_parse(struct bytes name, enum remark_kind *kind);

// Whether the value of an argument with this key is a linkage name.
bool remark_key_names_function(struct bytes key);

// Whether rustc spells a file so: from its own crate's folder, whichever that is.
static inline bool remark_path_is_in_crate(struct bytes path)
{
    return bytes_ends_with(path, BYTES(".rs")) && path.data[0] != '/';
}

static inline bool remark_is_located(const struct remark *remark)
{
    return remark->place.file != REMARK_NO_FILE;
}

static inline void remark_add_repeat(struct remark *row, const struct remark *repeat)
{
    row->count = (uint32_t)number_min((uint64_t)row->count + repeat->count, UINT32_MAX);
    // Not a sum: an inline function's counts recur in every file that includes it.
    row->hotness = number_max(row->hotness, repeat->hotness);
    if (repeat->hotness_source > row->hotness_source)
        row->hotness_source = repeat->hotness_source;
}

static inline uint64_t remark_hash(const struct remark *remark)
{
    uint64_t hash = hash_mix(0, (uint64_t)remark->topic << 32 | remark->function);
    hash = hash_mix(hash, (uint64_t)remark->message << 32 | remark->place.file);
    return hash_mix(hash, (uint64_t)remark->place.line << 32 | remark->place.column);
}

// Topics, arguments and messages are made of 32-bit numbers alone, so an interner can hold them.
#define REMARK_RECORD_BYTES(record) ((struct bytes){(const char *)(record), sizeof *(record)})

static inline struct bytes remark_message_bytes(struct remark_message message)
{
    return (struct bytes){(const char *)message.arguments, message.count * sizeof(uint32_t)};
}

static inline struct remark_message remark_message_of(struct bytes interned)
{
    return (struct remark_message){(const uint32_t *)interned.data,
                                   interned.size / sizeof(uint32_t)};
}

// The place with its file renumbered.
static inline struct remark_place remark_place_renumbered(struct remark_place place,
                                                          const uint32_t *new_ids)
{
    if (place.file != REMARK_NO_FILE)
        place.file = new_ids[place.file];
    return place;
}
