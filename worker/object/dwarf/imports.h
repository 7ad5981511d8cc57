// The partial units that a file takes from its supplement, which also holds those of other files.
#pragma once

#include "worker/object/dwarf/unit.h"

// Whether each of the supplement's units is imported, directly or through others. The caller frees
// the result. Damaged units are passed over, and left for their own walk to report.
bool *dwarf_find_imports(struct dwarf_file *file);
