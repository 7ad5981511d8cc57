// The file names in the header of a unit's line table.
#pragma once

#include "worker/object/dwarf/unit.h"

struct source_file {
    struct bytes path;  // as the compiler was given it; lasts as long as the unit's dwarf_file
    uint64_t name_hash; // of what follows the last slash; 0 for no file
};

// An empty path if the unit has no such file.
struct source_file dwarf_source_file(struct dwarf_unit *unit, uint64_t index, struct error *err);
// The file that was compiled.
struct bytes dwarf_unit_name(const struct dwarf_unit *unit, struct error *err);
