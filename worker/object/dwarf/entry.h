// Reads the entries of an open unit. After an error every call does nothing, and entry_start gives
// NULL; ask dwarf_unit_ok at the end.
#pragma once

#include "worker/object/dwarf/unit.h"

// Reads an entry's code. NULL for the entry that ends a list of children, and at the unit's end.
static inline const struct abbrev *entry_start(const struct dwarf_unit *unit, struct cursor *c)
{
    uint64_t code = cursor_left(c) ? cursor_uleb(c) : 0;
    if (!code)
        return NULL;
    const struct abbrev *abbrev = abbrev_find(unit->details->abbrevs, code);
    if (!abbrev)
        cursor_fail(c, "an entry has an unknown abbreviation code");
    return abbrev;
}

void entry_read(const struct dwarf_unit *unit, struct cursor *c, const struct abbrev *abbrev,
                struct dwarf_entry *entry);

// The bytes of a field whose value is a block, or else none. `c` is at the entry's attributes.
struct cursor entry_block(const struct dwarf_unit *unit, struct cursor c,
                          const struct abbrev *abbrev, enum dwarf_field field);

void entry_skip_steps(const struct dwarf_unit *unit, struct cursor *c, const struct abbrev *abbrev);

// Passes over an entry's attributes.
static inline void entry_skip(const struct dwarf_unit *unit, struct cursor *c,
                              const struct abbrev *abbrev)
{
    if (abbrev->skip.count || abbrev->skip.tail > cursor_left(c))
        entry_skip_steps(unit, c, abbrev);
    else
        c->pos += abbrev->skip.tail;
}

// Passes over the children, if any, of the entry whose attributes were just read.
void entry_skip_children(const struct dwarf_unit *unit, struct cursor *c,
                         const struct abbrev *abbrev);

static inline struct dwarf_value entry_value(const struct dwarf_entry *entry,
                                             enum dwarf_field field)
{
    enum value_class class = entry->classes[field];
    return (struct dwarf_value){class, class ? entry->numbers[field] : 0};
}
