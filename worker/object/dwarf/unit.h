// The DWARF of one file: its sections and its units.
#pragma once

#include "proto/model/surroundings.h"
#include "worker/object/dwarf/abbrev.h"
#include "worker/object/object_file.h"

enum debug_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_LOC,
    DEBUG_LOCLISTS,
    DEBUG_RNGLISTS,
    DEBUG_RANGES,
    DEBUG_ADDR,
    DEBUG_LINE,
    DEBUG_LINE_STR,
    DEBUG_CU_INDEX,
    DEBUG_SECTION_COUNT
};

// Entries may share lists, strings and tables, so that a small file could cost any amount of time.
// Reading stops at this many times the size of its sections.
enum { DWARF_REREAD_LIMIT = 256 };

struct dwarf_entry {
    const struct abbrev *abbrev;
    uint8_t classes[FIELD_COUNT];
    const uint8_t *edges[2];       // of its attributes
    uint64_t numbers[FIELD_COUNT]; // of the fields that steps read: use entry_value
};

// Where a unit finds its lists of one kind.
struct list_source {
    const struct section *section;
    uint64_t start;      // what offsets count from
    uint64_t index_base; // of the table of offsets
};

// What is known of a unit once it is open.
struct unit_details {
    const struct abbrev_table *abbrevs;
    struct dwarf_entry root;
    uint64_t children; // the offset after the root
    uint64_t base_address, address_base, string_base;
    const struct section *addresses;
    struct list_source ranges, locations;
    struct dwarf_unit *skeleton; // of a split unit

    // Made when first asked for.
    const struct source_files *source_files;
    const struct abstract_index *abstracts;
};

struct dwarf_unit {
    struct dwarf_file *file;
    uint64_t offset, root_offset, end;
    uint64_t abbrev_offset, dwo_id;
    uint64_t all_ones; // the largest address, which has special meanings
    struct dwarf_format format;
    uint8_t type;
    struct unit_details *details; // NULL until it is open
};

struct dwarf_file {
    struct section sections[DEBUG_SECTION_COUNT];
    bool split;
    const struct surroundings *surroundings; // NULL leaves paths as they are
    struct dwarf_file *supplement;           // the file that dwz moved shared entries to, or NULL
    ARRAY(struct dwarf_unit) units;          // without type units
    struct error unit_list_error;            // set if the list ends early

    struct id_map abbrev_keys;
    ARRAY(struct abbrev_table *) abbrev_tables; // by id in abbrev_keys
    struct id_map line_table_offsets;
    ARRAY(const struct source_files *) line_tables; // by id in line_table_offsets
    uint64_t work_left;
    struct arena arena;
};

// With `split`, reads the .dwo sections. The result borrows from `object`, and must not move.
// Call dwarf_file_close even if this fails.
bool dwarf_file_open(struct dwarf_file *file, struct object_file *object, bool split,
                     enum section_layout layout, struct error *err);

// Also takes a zeroed file, and leaves it so.
void dwarf_file_close(struct dwarf_file *file);

// The unit that holds an offset in .debug_info, or NULL.
struct dwarf_unit *dwarf_file_unit_at(const struct dwarf_file *file, uint64_t offset);

bool dwarf_file_overspent(struct error *err) __attribute__((cold));

// Counts bytes of work against DWARF_REREAD_LIMIT.
static inline bool dwarf_file_spend(struct dwarf_file *file, uint64_t bytes, struct error *err)
{
    file->work_left -= number_min(bytes, file->work_left);
    return file->work_left || dwarf_file_overspent(err);
}

// Loads the unit and reads its root, unless that is done. `starts` is NULL, or for a unit in a
// package says where its share of each section begins.
bool dwarf_unit_open(struct dwarf_unit *unit, const uint64_t *starts, struct error *err);

// For the entries of an open unit, from an offset within it.
static inline struct cursor dwarf_unit_cursor(const struct dwarf_unit *unit, uint64_t offset,
                                              struct error *err)
{
    const struct section *info = &unit->file->sections[DEBUG_INFO];
    return (struct cursor){info->data, offset, unit->end, info->big_endian, err};
}

// Ask this after reading entries.
static inline bool dwarf_unit_ok(const struct dwarf_unit *unit, struct error *err)
{
    return section_ok(&unit->file->sections[DEBUG_INFO], err);
}
