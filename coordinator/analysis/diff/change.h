// One optimization that one build has and the other lacks, and its encoding.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/hash.h"

enum change_kind {
    CHANGE_LOST,
    CHANGE_GAINED,
    CHANGE_OF_REASON, // the same outcome for another reason
    CHANGE_KIND_COUNT
};

// "lost", "gained" or "changed".
const char *change_kind_name(enum change_kind kind);

// Where a function is defined; line 0 if that is not known.
struct change_home {
    uint64_t key; // a hash of its stable name, or 0 for no function
    struct bytes file;
    uint32_t line;
};

// A decision as one build took it.
struct change_side {
    bool done;
    struct bytes function; // its linkage name
    struct bytes file;     // empty without debug information
    uint32_t line, column;
    struct bytes name;    // the remark's; empty if the pass said nothing
    struct bytes message; // what the compiler said, with readable names
    struct bytes reason;  // the part of that which says why
    struct change_home home, callee_home;
};

// The same for a decision on any night, lost or gained.
struct decision_key {
    uint64_t function,
        subject; // hashes of stable names: the function's, and the callee's or the pass
};

static inline uint64_t decision_identity(struct decision_key key)
{
    return hash_mix(hash_mix(0, key.subject), key.function);
}

struct change {
    struct bytes function, callee; // linkage names in the new build; the callee may be empty
    struct bytes pass;
    struct change_side sides[SIDE_COUNT];
    struct bytes reason; // the new side's, or a phrase for its lack
    uint64_t hotness;    // the larger of the two builds'
    uint64_t cause;      // equal for changes with one cause, whatever the lines and paths
    struct decision_key key;
    bool fired;             // a rule did, on it
    bool reverts;           // see past_steps.h
    const char *suppressed; // the reason that a suppression gives, or NULL
};

// It starts with the fields by which a cause's changes go, the hottest first (pile.h).
#define CHANGE_ORDER "ntnntttn"
void change_encode(const struct change *change, struct buffer *out);

// The texts are borrowed.
struct change change_decode(struct cursor *c);
