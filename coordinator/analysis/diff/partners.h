// Works out the pairing of two builds from their roster. A function's partner has its stable name.
// Those that have none so are *singles*, and pair by their name without its parameters, or else by
// their outline. Files pair by path, or else by the functions in them.
#pragma once

#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/analysis/diff/renames.h"
#include "coordinator/analysis/diff/roster.h"

struct partners {
    const struct roster *roster;
    struct pairing pairing;
    struct renames renames;

    struct id_map keys[SIDE_COUNT];           // of the singles
    ARRAY(struct single) singles[SIDE_COUNT]; // by id in `keys`
    struct matching functions;                // of those
};

// Set the roster and the pairing's `damaged` first, and zero the rest.
void partners_find(struct partners *partners, struct shares *shares);
void partners_free(struct partners *partners);

// The uses of the partner that one side's function has in the other build.
unsigned partners_uses(const struct partners *partners, const struct roster_function *function,
                       enum side side);
