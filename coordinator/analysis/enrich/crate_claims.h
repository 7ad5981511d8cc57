// Which crates have functions in a file that remarks spell "src/lib.rs", and where each crate is.
//
// rustc writes every path relative to its own crate's folder, so one spelling is many files.
// Linkage names tell a function's crate, and the objects' debug information tells a dependency's
// folder.
#pragma once

#include "coordinator/merge/board.h"
#include "coordinator/merge/dataset.h"
#include "proto/base/id_map.h"
#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

struct definition {
    uint32_t file, line; // a string, as spelled
    uint32_t crate;      // in `crates`
    uint32_t function;   // in `functions`
    bool closure;
};

// One crate's functions in one spelled file.
struct crate_claim {
    uint32_t file, crate;
    uint32_t root;                        // in `roots`
    const struct definition *definitions; // by line
    size_t count;
};

struct crate_claims {
    ARRAY(struct crate_claim) rows; // by file
    // What goes before a spelled path: "" for the project, a dependency's folder, or "[serde]/" if
    // only its name is known.
    struct interner roots;
    struct interner crates;
    struct id_map functions; // by the hash of the name
    ARRAY(struct definition) definitions;
    ARRAY(uint64_t) inlined; // host << 32 | the function inlined there; sorted
};

// The ids of two roots. The second is for a line that the inputs do not give to one crate.
enum { ROOT_OF_PROJECT, ROOT_UNKNOWN };

#define ROOT_UNDECIDED UINT32_MAX

// Adds those two to an empty interner.
void crate_roots_begin(struct interner *roots);

// Takes the letters, from crate_survey.h, to their end. The table needs its sources, but no rows.
void crate_claims_build(struct crate_claims *claims, const struct remark_table *table,
                        const struct function_table *functions, struct letters surveys);
void crate_claims_free(struct crate_claims *claims);

// The claims on a spelled file, from the result up to `*end`.
size_t crate_claims_on(const struct crate_claims *claims, uint32_t file, size_t *end);
