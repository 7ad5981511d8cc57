#include "worker/object/dwarf/package.h"

#include "worker/object/dwarf/entry.h"

enum { INDEX_HEADER_SIZE = 16, COLUMN_INFO = 1, COLUMN_LIMIT = 9 };

struct package_index {
    struct cursor c;
    bool standard; // version 5, as opposed to GNU's version 2
    uint64_t columns, rows, slots;
};

static uint64_t number_at(struct package_index *index, uint64_t offset, size_t size)
{
    cursor_seek(&index->c, offset);
    return cursor_uint(&index->c, size);
}

static struct package_index index_open(const struct dwarf_file *file, struct error *err)
{
    const struct section *section = &file->sections[DEBUG_CU_INDEX];
    struct package_index index = {.c = section_at(section, 0, section->size, err)};
    index.standard = number_at(&index, 0, 4) != 2;
    if (index.standard && number_at(&index, 0, 2) != 5)
        fail_at(err, 0, "the index has an unknown version");
    index.columns = number_at(&index, 4, 4);
    index.rows = number_at(&index, 8, 4);
    index.slots = number_at(&index, 12, 4);
    if (index.columns > COLUMN_LIMIT || index.slots > section->size || index.rows > index.slots)
        fail_at(err, 4, "the index's counts do not fit its size");
    return index;
}

// The row of a unit, from 1; 0 if there is none.
static uint64_t index_find(struct package_index *index, struct dwarf_file *file, uint64_t id)
{
    uint64_t mask = index->slots - 1, step = (id >> 32 & mask) | 1;
    for (uint64_t tries = 0, slot = id & mask; tries < index->slots; tries++) {
        uint64_t row = number_at(index, INDEX_HEADER_SIZE + 8 * index->slots + 4 * slot, 4);
        if (!row || number_at(index, INDEX_HEADER_SIZE + 8 * slot, 8) == id)
            return row;
        if (!dwarf_file_spend(file, 12, index->c.err))
            break;
        slot = (slot + step) & mask;
    }
    return 0;
}

static void index_read_row(struct package_index *index, uint64_t row,
                           uint64_t starts[DEBUG_SECTION_COUNT])
{
    uint64_t table = INDEX_HEADER_SIZE + 12 * index->slots;
    for (uint64_t column = 0; column < index->columns; column++) {
        uint64_t start = number_at(index, table + 4 * (row * index->columns + column), 4);
        uint64_t kind = number_at(index, table + 4 * column, 4);
        if (kind == COLUMN_INFO)
            starts[DEBUG_INFO] = start;
        else if (kind == 3)
            starts[DEBUG_ABBREV] = start;
        else if (kind == 5)
            starts[index->standard ? DEBUG_LOCLISTS : DEBUG_LOC] = start;
        else if (kind == 6)
            starts[DEBUG_STR_OFFSETS] = start;
        else if (kind == 8 && index->standard)
            starts[DEBUG_RNGLISTS] = start;
    }
}

bool package_open_unit(struct dwarf_unit *unit, struct error *err)
{
    struct dwarf_file *file = unit->file;
    if (unit->details || !file->sections[DEBUG_CU_INDEX].size)
        return dwarf_unit_open(unit, NULL, err);
    struct package_index index = index_open(file, err);
    for (uint64_t row = 1; row <= index.rows && dwarf_file_spend(file, 4, err); row++) {
        uint64_t starts[DEBUG_SECTION_COUNT] = {0};
        index_read_row(&index, row, starts);
        if (error_is_set(err))
            break;
        if (starts[DEBUG_INFO] == unit->offset)
            return dwarf_unit_open(unit, starts, err);
    }
    return fail_in(&file->sections[DEBUG_CU_INDEX], err, 0, "the index lacks a unit");
}

static struct dwarf_unit *find_in_index(struct dwarf_file *file, uint64_t id, struct error *err)
{
    struct package_index index = index_open(file, err);
    uint64_t starts[DEBUG_SECTION_COUNT] = {0};
    uint64_t row = index_find(&index, file, id);
    if (row)
        index_read_row(&index, row, starts);
    if (!section_ok(&file->sections[DEBUG_CU_INDEX], err) || !row)
        return NULL;
    struct dwarf_unit *unit = dwarf_file_unit_at(file, starts[DEBUG_INFO]);
    if (!unit)
        fail_in(&file->sections[DEBUG_INFO], err, starts[DEBUG_INFO], "the index leads to no unit");
    return unit && dwarf_unit_open(unit, starts, err) ? unit : NULL;
}

// Before DWARF 5 the id is an attribute, so that a unit must be opened to learn it.
static struct dwarf_unit *find_among_units(struct dwarf_file *file, uint64_t id, struct error *err)
{
    for (size_t i = 0; i < file->units.count; i++) {
        struct dwarf_unit *unit = &file->units.items[i];
        if (!dwarf_file_spend(file, 1, err) || !dwarf_unit_open(unit, NULL, err))
            return NULL;
        if (unit->dwo_id == id)
            return unit;
    }
    if (error_is_set(&file->unit_list_error))
        *err = file->unit_list_error;
    return NULL;
}

struct dwarf_unit *package_find_unit(struct dwarf_file *file, struct dwarf_unit *skeleton,
                                     struct error *err)
{
    struct dwarf_unit *unit = file->sections[DEBUG_CU_INDEX].size
                                  ? find_in_index(file, skeleton->dwo_id, err)
                                  : find_among_units(file, skeleton->dwo_id, err);
    if (!unit)
        return NULL;
    // All that a linker changes stays with the skeleton.
    struct unit_details *details = unit->details;
    const struct unit_details *linked = skeleton->details;
    details->skeleton = skeleton;
    details->addresses = linked->addresses;
    details->address_base = linked->address_base;
    details->base_address = linked->base_address;
    if (unit->format.version < 5) {
        details->ranges.section = &skeleton->file->sections[DEBUG_RANGES];
        details->ranges.start = entry_value(&linked->root, FIELD_SPLIT_RANGES_BASE).number;
    }
    return unit;
}
