// Split DWARF: finds a skeleton's unit in a .dwo file, or through the index of a .dwp package.
#pragma once

#include "worker/object/dwarf/unit.h"

// The split unit of an open skeleton, ready to walk. NULL if the file lacks it, and on an error,
// which sets `err`.
struct dwarf_unit *package_find_unit(struct dwarf_file *file, struct dwarf_unit *skeleton,
                                     struct error *err);

// Opens a unit of any file. In a package, that takes the unit's row in the index.
bool package_open_unit(struct dwarf_unit *unit, struct error *err);
