// Names the functions and variables of a unit, and finds the variables that inlined copies lack.
// Most entries only refer to an *origin*, so what is learnt about each origin is kept.
#pragma once

#include "worker/object/coverage/tally.h"
#include "worker/object/dwarf/abstracts.h"
#include "worker/object/dwarf/value.h"

struct origin_function {
    uint32_t function; // in the tally
    uint32_t instances;
    struct entry_place pattern; // where its variables are sought
    // Instances mostly list their variables in one order, so the next is likely to be this one.
    uint32_t first_variable, next_variable;
};

struct origin_variable {
    uint64_t name_hash;
    uint64_t last_position; // in its function; if it is the same again, so is its identity
    uint32_t row;
    uint32_t located;       // in how many instances
    uint32_t last_instance; // the last of those
};

enum { RECENT_ORIGINS = 2048 };

// Zero-initialise it, set the first three members, and reset it before each unit.
struct origins {
    struct tally *tally;
    bool llvm_compatible, totals_only;

    struct dwarf_unit *unit;
    struct abstract_index abstracts; // of that unit; its walk adds them
    struct id_map function_ids, variable_ids;
    uint32_t recent[RECENT_ORIGINS]; // guesses at function_ids, by their low bits
    ARRAY(struct origin_function) functions;
    ARRAY(struct origin_variable) variables;
};

// In place of an origin_function's number.
#define NO_ORIGIN UINT32_MAX

void origins_reset(struct origins *origins, struct dwarf_unit *unit);
void origins_free(struct origins *origins);

// The tally's number for the function that an entry is a copy of. If the entry has an origin, this
// counts it as an instance and sets `origin`.
uint32_t origins_function(struct origins *origins, const struct dwarf_entry *entry,
                          uint32_t *origin, struct error *err);

// For an abstract function that itself has an origin.
void origins_abstract_clone(struct origins *origins, const struct dwarf_entry *entry,
                            struct error *err);

// What is known of a variable in `function`, within an instance of `origin`. That of a variable
// with no origin of its own is put in `own`.
struct origin_variable *origins_variable(struct origins *origins, const struct dwarf_entry *entry,
                                         enum location_group group, uint32_t function,
                                         uint32_t origin, struct origin_variable *own,
                                         struct error *err);

// The identity of a variable outside any function.
uint64_t origins_global(struct origins *origins, const struct dwarf_entry *entry,
                        struct error *err);

// After the walk: tallies each abstract variable for the instances that gave it no location.
bool origins_tally_missing(struct origins *origins, struct error *err);
