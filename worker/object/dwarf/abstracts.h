// The abstract functions of a unit, which inlined copies refer to, and the variables of each.
#pragma once

#include "worker/object/dwarf/unit.h"

struct abstract_variable {
    uint64_t offset;
    bool is_parameter;
};

struct abstract_function {
    uint64_t offset;
    size_t first_variable, variable_count;
};

// Zero-initialise it.
struct abstract_index {
    ARRAY(struct abstract_function) functions; // by offset
    ARRAY(struct abstract_variable) variables;
};

// Takes the abstract function at `offset`, whose attributes were just read, with its children.
void abstract_index_add(struct abstract_index *index, const struct dwarf_unit *unit,
                        struct cursor *c, const struct abbrev *abbrev, uint64_t offset);

// NULL if there is none.
const struct abstract_function *abstract_index_find(const struct abstract_index *index,
                                                    uint64_t offset);

void abstract_index_free(struct abstract_index *index);

// The index of an open unit other than the one being walked. The unit keeps it. Damage cuts it
// short, and is left for that unit's own walk to report.
const struct abstract_index *dwarf_unit_abstracts(struct dwarf_unit *unit);
