// Runs a unit's line table, which says what source line each address was made from.
#pragma once

#include "worker/object/dwarf/unit.h"

struct line_row {
    uint64_t low, high; // the addresses that it covers; never none
    uint64_t file;      // for dwarf_source_file
    uint32_t line, discriminator;
};

// Leaves out the code that the linker dropped.
bool dwarf_read_lines(const struct dwarf_unit *unit,
                      void (*take)(void *context, const struct line_row *row), void *context,
                      struct error *err);
