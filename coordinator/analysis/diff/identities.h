// Numbers the functions of one build's remarks by stable name, and notes what the remarks say of
// each.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/base/id_map.h"
#include "proto/model/remarks/remark_table.h"

enum function_use {
    FUNCTION_COMPILED = 1,  // it has remarks
    FUNCTION_OPTIMIZED = 2, // some of which are events (decisions.h)
    FUNCTION_EMITTED = 4,   // code generation spoke of it
    // Only the roster knows these two.
    FUNCTION_CALLED = 8, // a remark names it as a callee
    FUNCTION_INLINED = 16,
    FUNCTION_USE_LIMIT = 32
};

struct identity {
    uint32_t name; // one of its strings
    uint32_t rows;
    uint8_t uses;
    struct remark_place home; // where its own remarks say that it starts, or line 0
};

struct identities {
    const struct remark_table *table;
    uint32_t callee_keys[2]; // the strings "Callee" and "DirectCallee", or NO_PARTNER
    uint32_t caller_key;
    struct id_map keys;         // hashes of the stable names, of callees too
    ARRAY(struct identity) all; // by id in `keys`
    uint32_t *functions;        // by string: such an id, or NO_PARTNER
    uint8_t *topic_uses;        // by topic: what a remark makes of its function
};

// Set `table` first, and zero the rest.
void identities_build(struct identities *identities);
void identities_free(struct identities *identities);

// For a string that names a function.
static inline uint64_t identities_key(const struct identities *identities, uint32_t string)
{
    return identities->keys.keys.items[identities->functions[string]];
}

// NO_PARTNER unless a function with this key has remarks here.
uint32_t identities_find_compiled(const struct identities *identities, uint64_t key);

// FUNCTION_OPTIMIZED, FUNCTION_EMITTED or 0.
enum function_use identities_use_of(const struct identities *identities, const struct remark *row);

// Where the remark says that its function starts, or line 0.
struct remark_place identities_start(const struct identities *identities, const struct remark *row);

// The argument that names the function called, or NULL.
const struct remark_argument *identities_callee(const struct identities *identities,
                                                const struct remark *remark);
