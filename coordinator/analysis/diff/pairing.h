// Which file and function of the old build is which of the new, whatever became of its name, its
// path or the checkout's root. The coordinator works it out (partners.h), and tells the shares.
#pragma once

#include "coordinator/analysis/diff/matching.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"

// An old function's partner of another stable name.
struct alias {
    uint64_t key;
    bool is_compiled;
    uint32_t share; // where the old one's remarks must go to meet it, or NO_PARTNER
};

// Zero-initialise it.
struct pairing {
    struct id_map paths[SIDE_COUNT]; // hashes of the files that hold remarks
    struct matching files;           // of those
    struct id_map aliased;           // old keys
    ARRAY(struct alias) aliases;     // by id in `aliased`
    // The lines on which functions start, each after its id in `paths`. Sorted.
    ARRAY(uint64_t) starts[SIDE_COUNT];
    bool damaged[SIDE_COUNT], any_emitted[SIDE_COUNT];
};

// NULL if the old function keeps its key.
const struct alias *pairing_alias(const struct pairing *pairing, uint64_t old_key);

// The key by which the new build knows one of `side`'s functions.
uint64_t pairing_key(const struct pairing *pairing, enum side side, uint64_t key);

// The line on which a function starts in a file: the last up to `line`, or 0; and the first after
// it, or UINT32_MAX.
uint32_t pairing_last_start(const struct pairing *pairing, enum side side, uint32_t path,
                            uint32_t line);
uint32_t pairing_next_start(const struct pairing *pairing, enum side side, uint32_t path,
                            uint32_t line);

void pairing_encode(const struct pairing *pairing, bool with_starts, struct buffer *out);
void pairing_decode(struct pairing *pairing, struct cursor *c);
void pairing_free(struct pairing *pairing);
