// What values stand for: addresses, strings and other entries. A failure sets `err`.
#pragma once

#include "worker/object/dwarf/entry.h"

// The address at an index of the unit's table.
ALWAYS_INLINE uint64_t dwarf_address_at(const struct dwarf_unit *unit, uint64_t index,
                                        struct error *err)
{
    const struct unit_details *details = unit->details;
    size_t size = unit->format.address_size;
    uint64_t offset = number_add(details->address_base, number_multiply(index, size));
    return section_word_at(details->addresses, offset, size, err);
}

static inline bool value_is_address(struct dwarf_value value)
{
    return value.class >= VALUE_ADDRESS && value.class <= VALUE_ADDRESS_INDEX_PLUS;
}

// 0 for a value of another class.
ALWAYS_INLINE uint64_t dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value,
                                     struct error *err)
{
    if (value.class == VALUE_ADDRESS_INDEX)
        return dwarf_address_at(unit, value.number, err);
    if (value.class == VALUE_ADDRESS_INDEX_PLUS)
        return dwarf_address_at(unit, value.number >> 32, err) + (value.number & UINT32_MAX);
    return value.class == VALUE_ADDRESS ? value.number : 0;
}

// Empty for a value of another class, or one in a supplement that is not at hand.
struct bytes dwarf_string(const struct dwarf_unit *unit, struct dwarf_value value,
                          struct error *err);

// A string of the unit's root, or failing that of its skeleton's.
struct bytes dwarf_root_string(const struct dwarf_unit *unit, enum dwarf_field field,
                               struct error *err);

struct entry_place {
    struct dwarf_file *file; // NULL if there is nothing to follow
    uint64_t offset;         // in .debug_info
};

static inline struct entry_place dwarf_reference(const struct dwarf_unit *unit,
                                                 struct dwarf_value value)
{
    if (value.class == VALUE_UNIT_REFERENCE)
        return (struct entry_place){unit->file, number_add(unit->offset, value.number)};
    if (value.class == VALUE_SUPPLEMENT_REFERENCE)
        return (struct entry_place){unit->file->supplement, value.number};
    return (struct entry_place){value.class == VALUE_FILE_REFERENCE ? unit->file : NULL,
                                value.number};
}

// The open unit that holds a place, which is most often `near`. NULL if there is none.
struct dwarf_unit *dwarf_unit_of(struct dwarf_unit *near, struct entry_place place,
                                 struct error *err);

// Reads the entry at a place, and returns its unit. NULL if there is nothing to follow.
struct dwarf_unit *dwarf_follow(struct dwarf_unit *near, struct entry_place place,
                                struct dwarf_entry *entry, struct error *err);

// Who an entry is. Each part may come from its origin or specification, or theirs.
struct declaration {
    struct bytes name;            // the linkage name, if there is one
    struct dwarf_unit *file_unit; // whose line table `file` is an index into; NULL for no file
    uint64_t file;
    uint32_t line;
};

struct declaration dwarf_declaration(struct dwarf_unit *unit, const struct dwarf_entry *entry,
                                     struct error *err);
