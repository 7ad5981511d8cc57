// Range lists and location lists, in the encodings of DWARF 2 to 4, GNU's split DWARF and DWARF 5.
#pragma once

#include "worker/object/dwarf/unit.h"

struct address_range {
    uint64_t low, high;
};

struct range_list {
    ARRAY(struct address_range) ranges;
};

// Appends the ranges of an entry's code, without those that a linker marked as dropped.
bool dwarf_read_ranges(const struct dwarf_unit *unit, const struct dwarf_entry *entry,
                       struct range_list *list, struct error *err);

struct location {
    struct address_range range;
    struct bytes expression;
};

struct location_list {
    ARRAY(struct location) locations;
    bool has_default; // a location for wherever no other applies
};

static inline bool value_is_list(const struct dwarf_unit *unit, struct dwarf_value value)
{
    return value.class == VALUE_LIST_INDEX || value.class == VALUE_SECTION_OFFSET ||
           (value.class == VALUE_CONSTANT && unit->format.version < 4);
}

// Replaces the content of `list`.
bool dwarf_read_locations(const struct dwarf_unit *unit, struct dwarf_value value,
                          struct location_list *list, struct error *err);
