// Measures the location coverage of a compile unit, in one pass over its entries.
#pragma once

#include "worker/object/coverage/tally.h"
#include "worker/object/dwarf/unit.h"

enum { WALK_DEPTH_LIMIT = 10000 };

// `options` are object_option bits. One walker serves many units, to reuse its memory.
struct walker *walker_new(uint32_t options);
void walker_free(struct walker *walker);

// The accounts of an open unit, valid until the next call; NULL, with `err` set, if it is damaged.
// An unreadable list sets `err` but costs only its own scope or variable.
const struct tally *walker_measure(struct walker *walker, struct dwarf_unit *unit,
                                   struct error *err);
