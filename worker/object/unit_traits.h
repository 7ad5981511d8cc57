// Whether a compile unit was optimized, by its own debug information.
#pragma once

#include "proto/model/provenance_table.h"
#include "worker/object/dwarf/unit.h"

// The unit_trait bits of an open unit.
unsigned unit_traits_of(const struct dwarf_unit *unit, bool has_code, struct error *err);
