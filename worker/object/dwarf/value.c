#include "worker/object/dwarf/value.h"

#include "worker/object/dwarf/package.h"

// Compilers' chains have at most four links; a longer one is a loop.
enum { LONGEST_CHAIN = 16 };

static uint64_t string_offset_at(const struct dwarf_unit *unit, uint64_t index, struct error *err)
{
    const struct section *table = &unit->file->sections[DEBUG_STR_OFFSETS];
    size_t size = unit->format.offset_size;
    uint64_t offset = number_add(unit->details->string_base, number_multiply(index, size));
    return section_word_at(table, offset, size, err);
}

struct bytes dwarf_string(const struct dwarf_unit *unit, struct dwarf_value value,
                          struct error *err)
{
    struct dwarf_file *file = unit->file;
    const struct section *section = &file->sections[DEBUG_STR];
    if (value.class == VALUE_STRING_INDEX)
        value.number = string_offset_at(unit, value.number, err);
    else if (value.class == VALUE_INLINE_STRING)
        section = &file->sections[DEBUG_INFO];
    else if (value.class == VALUE_LINE_STRING_OFFSET)
        section = &file->sections[DEBUG_LINE_STR];
    else if (value.class == VALUE_SUPPLEMENT_STRING_OFFSET && file->supplement)
        section = &file->supplement->sections[DEBUG_STR];
    else if (value.class != VALUE_STRING_OFFSET)
        return BYTES("");
    struct bytes text = section_string_at(section, value.number, err);
    dwarf_file_spend(file, text.size, err);
    return text;
}

struct bytes dwarf_root_string(const struct dwarf_unit *unit, enum dwarf_field field,
                               struct error *err)
{
    if (!unit->details->root.classes[field] && unit->details->skeleton)
        unit = unit->details->skeleton;
    return dwarf_string(unit, entry_value(&unit->details->root, field), err);
}

struct dwarf_unit *dwarf_unit_of(struct dwarf_unit *near, struct entry_place place,
                                 struct error *err)
{
    if (place.file == near->file && place.offset >= near->offset && place.offset < near->end)
        return near;
    struct dwarf_unit *unit = place.file ? dwarf_file_unit_at(place.file, place.offset) : NULL;
    return unit && package_open_unit(unit, err) ? unit : NULL;
}

struct dwarf_unit *dwarf_follow(struct dwarf_unit *near, struct entry_place place,
                                struct dwarf_entry *entry, struct error *err)
{
    if (!place.file || error_is_set(err))
        return NULL;
    struct dwarf_unit *unit = dwarf_unit_of(near, place, err);
    if (unit && place.offset >= unit->root_offset) {
        struct cursor c = dwarf_unit_cursor(unit, place.offset, err);
        const struct abbrev *abbrev = entry_start(unit, &c);
        if (abbrev) {
            entry_read(unit, &c, abbrev, entry);
            dwarf_file_spend(near->file, c.pos - place.offset, err);
            return dwarf_unit_ok(unit, err) ? unit : NULL;
        }
    }
    fail_in(&place.file->sections[DEBUG_INFO], err, place.offset, "a reference leads to no entry");
    return NULL;
}

HOT_PATH struct declaration dwarf_declaration(struct dwarf_unit *unit,
                                              const struct dwarf_entry *entry, struct error *err)
{
    struct declaration found = {.name = BYTES("")};
    struct dwarf_unit *name_unit = NULL;
    struct dwarf_value name = {0};
    bool has_linkage_name = false, has_line = false;
    struct dwarf_entry next;
    for (int links = 0; unit && links < LONGEST_CHAIN; links++, entry = &next) {
        if (!has_linkage_name && entry->classes[FIELD_LINKAGE_NAME]) {
            has_linkage_name = true;
            found.name = dwarf_string(unit, entry_value(entry, FIELD_LINKAGE_NAME), err);
        }
        if (!name_unit && entry->classes[FIELD_NAME]) {
            name_unit = unit;
            name = entry_value(entry, FIELD_NAME);
        }
        if (!found.file_unit && entry->classes[FIELD_DECL_FILE]) {
            found.file_unit = unit;
            found.file = entry_value(entry, FIELD_DECL_FILE).number;
        }
        if (!has_line && entry->classes[FIELD_DECL_LINE]) {
            has_line = true;
            found.line = (uint32_t)entry_value(entry, FIELD_DECL_LINE).number;
        }
        if (found.name.size && found.file_unit && has_line)
            break;
        enum dwarf_field link =
            entry->classes[FIELD_SPECIFICATION] ? FIELD_SPECIFICATION : FIELD_ORIGIN;
        unit = dwarf_follow(unit, dwarf_reference(unit, entry_value(entry, link)), &next, err);
    }
    if (!found.name.size && name_unit)
        found.name = dwarf_string(name_unit, name, err);
    return found;
}
