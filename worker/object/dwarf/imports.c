#include "worker/object/dwarf/imports.h"

#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/value.h"

struct import_search {
    struct dwarf_file *supplement;
    bool *imported;
    ARRAY(struct dwarf_unit *) waiting;
};

// dwz puts a unit's imports before its other children.
static void follow_imports(struct import_search *search, struct dwarf_unit *unit)
{
    struct error ignored = {0};
    if (!dwarf_unit_open(unit, NULL, &ignored))
        return;
    struct cursor c = dwarf_unit_cursor(unit, unit->details->children, &ignored);
    for (const struct abbrev *abbrev;
         (abbrev = entry_start(unit, &c)) && abbrev->tag == DW_TAG_imported_unit;) {
        struct dwarf_entry entry = {0};
        entry_read(unit, &c, abbrev, &entry);
        struct entry_place place = dwarf_reference(unit, entry_value(&entry, FIELD_IMPORT));
        struct dwarf_unit *target = dwarf_file_unit_at(search->supplement, place.offset);
        if (place.file != search->supplement || !target)
            continue;
        bool *imported = &search->imported[target - search->supplement->units.items];
        if (!*imported)
            array_push(&search->waiting, target);
        *imported = true;
    }
}

bool *dwarf_find_imports(struct dwarf_file *file)
{
    struct import_search search = {
        .supplement = file->supplement,
        .imported = memory_zeroed(file->supplement->units.count, sizeof *search.imported)};
    for (size_t i = 0; i < file->units.count; i++)
        follow_imports(&search, &file->units.items[i]);
    while (search.waiting.count)
        follow_imports(&search, search.waiting.items[--search.waiting.count]);
    array_free(&search.waiting);
    return search.imported;
}
