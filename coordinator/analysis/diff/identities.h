// Numbers the functions and source files of two builds' remarks so that the same one has the same
// number in both, whatever became of its name, its path or the checkout's root.
#pragma once

#include "coordinator/analysis/diff/matching.h"
#include "coordinator/analysis/diff/renames.h"
#include "proto/model/remarks/remark_table.h"

enum function_use {
    FUNCTION_COMPILED = 1, // it has remarks
    FUNCTION_CALLED = 2,   // a remark names it as a callee
};

struct side_identities {
    const struct remark_table *table;
    uint32_t callee_keys[2]; // the strings "Callee" and "DirectCallee", or NO_PARTNER
    // By string id, for the strings that are such things; NO_PARTNER for others.
    uint32_t *functions, *files;
    uint8_t *uses; // by function: function_use bits
    // Each file and function that share a remark, once: (id in `paths`) << 32 | function. Sorted.
    ARRAY(uint64_t) contents;
};

struct identities {
    struct side_identities sides[SIDE_COUNT];
    size_t function_count;
    // The files that hold remarks. A file's number is its common number in `files`.
    struct interner paths[SIDE_COUNT];
    struct matching files;
};

void identities_build(struct identities *identities, const struct remark_table *old_table,
                      const struct remark_table *new_table, const struct renames *renames,
                      unsigned threads);
void identities_free(struct identities *identities);

// The argument that names the function called, or NULL.
const struct remark_argument *identities_callee(const struct side_identities *side,
                                                const struct remark *remark);
