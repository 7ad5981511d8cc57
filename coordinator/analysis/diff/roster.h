// The files and functions of two builds' remarks, as the shares list them. The coordinator holds
// only the files, and goes through the functions as often as it needs.
#pragma once

#include "coordinator/analysis/diff/shares.h"

struct roster_side {
    struct interner paths; // of the files that hold remarks, in bytewise order
    unsigned uses;         // of any function
    bool any_cold, any_recorded;
    uint64_t hottest, hottest_recorded;
};

struct roster {
    const struct shares *shares;
    struct parcels parcels;
    struct roster_side sides[SIDE_COUNT];
    bool has_giants;
};

void roster_take(struct roster *roster, struct shares *shares);
void roster_free(struct roster *roster);

// What one build has of a function.
struct roster_facts {
    unsigned uses;     // function_use bits; if 0, so is all else
    struct bytes home; // the file in which it starts, by its own remarks or else by a caller's
    uint32_t home_line;
    const uint32_t *files; // that hold its remarks: ids in `paths`
    size_t file_count;
};

struct roster_function {
    uint64_t key;
    uint32_t share;
    struct roster_facts sides[SIDE_COUNT];
    // If only one build has it: a hash of a C++ function's name without its parameters, or 0.
    uint64_t stem;
};

// What code generation says of a function in one file.
struct roster_frame {
    struct bytes name, file; // the file may be empty
    uint32_t line;
    bool has_stack;
    bool settled; // each build has this one frame for the stable name, with these figures
    uint64_t stack, spills, instructions;
};

// Their order depends on the number of shares. What they point to lasts for the call.
void roster_each_function(const struct roster *roster,
                          void (*visit)(void *context, const struct roster_function *function),
                          void *context);
void roster_each_frame(const struct roster *roster, enum side side,
                       void (*visit)(void *context, const struct roster_frame *frame),
                       void *context);

// Adds the keys of the new build's functions that have one of these uses.
void roster_add_keys(const struct roster *roster, unsigned uses, struct id_map *keys);
