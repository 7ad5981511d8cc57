#include "worker/object/dwarf/unit.h"

#include "proto/base/hash.h"
#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/value.h"

#include <inttypes.h>

enum { LONGEST_UNIT_HEADER = 32 };

static const struct {
    const char *plain, *split;
} section_names[DEBUG_SECTION_COUNT] = {
    [DEBUG_INFO] = {".debug_info", ".debug_info.dwo"},
    [DEBUG_ABBREV] = {".debug_abbrev", ".debug_abbrev.dwo"},
    [DEBUG_STR] = {".debug_str", ".debug_str.dwo"},
    [DEBUG_STR_OFFSETS] = {".debug_str_offsets", ".debug_str_offsets.dwo"},
    [DEBUG_LOC] = {".debug_loc", ".debug_loc.dwo"},
    [DEBUG_LOCLISTS] = {".debug_loclists", ".debug_loclists.dwo"},
    [DEBUG_RNGLISTS] = {".debug_rnglists", ".debug_rnglists.dwo"},
    [DEBUG_RANGES] = {".debug_ranges", ".debug_ranges.dwo"},
    [DEBUG_ADDR] = {".debug_addr", ".debug_addr.dwo"},
    [DEBUG_LINE] = {".debug_line", ".debug_line.dwo"},
    [DEBUG_LINE_STR] = {".debug_line_str", ".debug_line_str.dwo"},
    [DEBUG_CU_INDEX] = {".debug_cu_index", ".debug_cu_index"},
};

static void read_header(struct cursor *c, struct dwarf_unit *unit)
{
    struct dwarf_format *format = &unit->format;
    unit->end = dwarf_read_length(c, &format->offset_size);
    unit->end = number_add(number_add(unit->offset, c->pos), unit->end);
    uint64_t version = cursor_uint(c, 2);
    if (version < 2 || version > 5)
        fail_at(c->err, 0, "DWARF version %" PRIu64 " is not one of 2 to 5", version);
    format->version = (uint8_t)version;
    unit->type = version == 5 ? (uint8_t)cursor_uint(c, 1) : DW_UT_compile;
    if (version == 5)
        format->address_size = (uint8_t)cursor_uint(c, 1);
    unit->abbrev_offset = cursor_uint(c, format->offset_size);
    if (version < 5)
        format->address_size = (uint8_t)cursor_uint(c, 1);
    if (unit->type == DW_UT_skeleton || unit->type == DW_UT_split_compile)
        unit->dwo_id = cursor_uint(c, 8);
    unit->root_offset = unit->offset + c->pos;
    if (unit->type < DW_UT_compile || unit->type > DW_UT_split_type)
        fail_at(c->err, 0, "a unit has the unknown type %u", unit->type);
    if (format->address_size < 1 || format->address_size > 8)
        fail_at(c->err, 0, "a unit has addresses of %u bytes", format->address_size);
    else
        unit->all_ones = UINT64_MAX >> (64 - 8 * format->address_size);
}

// A worker with a share of a large file needs every unit's header, but not the blocks around them.
static bool list_unit(struct dwarf_file *file, uint64_t *offset, struct error *err)
{
    const struct section *info = &file->sections[DEBUG_INFO];
    uint8_t header[LONGEST_UNIT_HEADER];
    size_t size = number_min(sizeof header, info->size - *offset);
    if (!info->image)
        memcpy(header, info->data + *offset, size);
    else if (!image_copy(info->image, info->start + *offset, header, size, err))
        return false;
    struct cursor c = {header, 0, size, info->big_endian, err};
    struct dwarf_unit unit = {.file = file, .offset = *offset};
    read_header(&c, &unit);
    if (unit.end > info->size || unit.end < unit.root_offset)
        fail_at(err, 0, "a unit's length does not fit the section");
    if (error_is_set(err)) {
        err->position += *offset;
        return section_blame(info, err);
    }
    if (unit.type != DW_UT_type && unit.type != DW_UT_split_type)
        array_push(&file->units, unit);
    *offset = unit.end;
    return true;
}

bool dwarf_file_open(struct dwarf_file *file, struct object_file *object, bool split,
                     enum section_layout layout, struct error *err)
{
    *file = (struct dwarf_file){.split = split, .work_left = 64 * MIB};
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
        const char *name = split ? section_names[i].split : section_names[i].plain;
        if (!object_file_section(object, name, layout, &file->sections[i], err))
            return false;
        file->work_left += DWARF_REREAD_LIMIT * file->sections[i].size;
    }
    for (uint64_t offset = 0; offset < file->sections[DEBUG_INFO].size;)
        if (!list_unit(file, &offset, &file->unit_list_error))
            break;
    return true;
}

void dwarf_file_close(struct dwarf_file *file)
{
    for (size_t i = 0; i < file->abbrev_tables.count; i++)
        if (file->abbrev_tables.items[i])
            abbrev_table_free(file->abbrev_tables.items[i]);
    array_free(&file->abbrev_tables);
    id_map_free(&file->abbrev_keys);
    array_free(&file->line_tables);
    id_map_free(&file->line_table_offsets);
    array_free(&file->units);
    arena_free(&file->arena);
    *file = (struct dwarf_file){0};
}

struct dwarf_unit *dwarf_file_unit_at(const struct dwarf_file *file, uint64_t offset)
{
    size_t low = 0, high = file->units.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct dwarf_unit *unit = &file->units.items[middle];
        if (offset < unit->offset)
            high = middle;
        else if (offset >= unit->end)
            low = middle + 1;
        else
            return unit;
    }
    return NULL;
}

bool dwarf_file_overspent(struct error *err)
{
    return fail_with(err, "its entries reuse data past the limit of %d times the sections' size",
                     DWARF_REREAD_LIMIT);
}

// Units share a table after dwz or link-time optimization.
static const struct abbrev_table *find_abbrevs(struct dwarf_unit *unit, uint64_t offset,
                                               struct error *err)
{
    struct dwarf_file *file = unit->file;
    struct dwarf_format format = unit->format;
    uint64_t sizes = format.version << 16 | format.address_size << 8 | format.offset_size;
    uint32_t id = id_map_add(&file->abbrev_keys, hash_mix(hash_mix(0, offset), sizes));
    if (id == file->abbrev_tables.count)
        array_push(&file->abbrev_tables, NULL);
    if (file->abbrev_tables.items[id])
        return file->abbrev_tables.items[id];
    if (!dwarf_file_spend(file, 0, err))
        return NULL;
    struct abbrev_table *table = arena_alloc(&file->arena, 1, sizeof *table);
    bool ok =
        abbrev_table_read(table, &file->sections[DEBUG_ABBREV], offset, format, &file->arena, err);
    // A compiled table is kept, and is much larger than the stored one.
    if (!dwarf_file_spend(file, 128 * table->stored_size, err) || !ok) {
        abbrev_table_free(table);
        return NULL;
    }
    return file->abbrev_tables.items[id] = table;
}

static uint64_t number_or(const struct dwarf_entry *root, enum dwarf_field field, uint64_t other)
{
    return root->classes[field] ? entry_value(root, field).number : other;
}

// A split unit names no bases: its tables start right after their headers.
static void find_tables(const struct dwarf_unit *unit, struct unit_details *details,
                        const uint64_t *starts)
{
    const struct section *sections = unit->file->sections;
    const struct dwarf_entry *root = &details->root;
    bool modern = unit->format.version >= 5;
    uint64_t length_size = unit->format.offset_size == 8 ? 12 : 4;
    uint64_t short_header = modern ? length_size + 4 : 0, list_header = length_size + 8;
    enum debug_section ranges = modern ? DEBUG_RNGLISTS : DEBUG_RANGES;
    enum debug_section locations = modern ? DEBUG_LOCLISTS : DEBUG_LOC;

    details->addresses = &sections[DEBUG_ADDR];
    details->address_base = number_or(root, FIELD_ADDR_BASE, short_header);
    details->string_base =
        starts[DEBUG_STR_OFFSETS] + number_or(root, FIELD_STR_OFFSETS_BASE, short_header);
    details->ranges =
        (struct list_source){&sections[ranges], starts[ranges],
                             starts[ranges] + number_or(root, FIELD_RNGLISTS_BASE, list_header)};
    details->locations =
        (struct list_source){&sections[locations], starts[locations],
                             starts[locations] + number_or(root, FIELD_LOCLISTS_BASE, list_header)};
}

SIDE_PATH bool dwarf_unit_open(struct dwarf_unit *unit, const uint64_t *starts, struct error *err)
{
    static const uint64_t no_starts[DEBUG_SECTION_COUNT];
    if (unit->details)
        return true;
    starts = starts ? starts : no_starts;
    struct unit_details details = {
        .abbrevs = find_abbrevs(unit, starts[DEBUG_ABBREV] + unit->abbrev_offset, err)};
    if (!details.abbrevs)
        return false;
    section_at(&unit->file->sections[DEBUG_INFO], unit->offset, unit->end - unit->offset, err);
    if (!dwarf_unit_ok(unit, err))
        return false;

    unit->details = &details;
    struct cursor c = dwarf_unit_cursor(unit, unit->root_offset, err);
    const struct abbrev *abbrev = entry_start(unit, &c);
    if (abbrev) {
        entry_read(unit, &c, abbrev, &details.root);
        details.children = c.pos;
        find_tables(unit, &details, starts);
        unit->dwo_id = number_or(&details.root, FIELD_DWO_ID, unit->dwo_id);
    } else {
        fail_at(err, unit->root_offset, "a unit has no root entry");
    }
    if (dwarf_unit_ok(unit, err) && !unit->file->split)
        details.base_address = dwarf_address(unit, entry_value(&details.root, FIELD_LOW_PC), err);
    unit->details = NULL;
    if (error_is_set(err))
        return false;
    unit->details = arena_alloc(&unit->file->arena, 1, sizeof details);
    *unit->details = details;
    return true;
}
