// Abbreviations, each compiled into the few steps that find an entry's end: a run of values of
// fixed size costs one addition. A field at a fixed distance from either end is read only when
// asked for.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/id_map.h"
#include "worker/object/dwarf/form.h"
#include "worker/object/section.h"

enum dwarf_field {
    FIELD_NAME,
    FIELD_LINKAGE_NAME,
    FIELD_DECL_FILE,
    FIELD_DECL_LINE,
    FIELD_ORIGIN,
    FIELD_SPECIFICATION,
    FIELD_LOW_PC,
    FIELD_HIGH_PC,
    FIELD_RANGES,
    FIELD_LOCATION,
    FIELD_CONST_VALUE,
    FIELD_IMPORT,
    FIELD_CALL_FILE,
    FIELD_CALL_LINE,
    FIELD_CALL_DISCRIMINATOR,
    // Of a unit's root.
    FIELD_COMP_DIR,
    FIELD_PRODUCER,
    FIELD_STMT_LIST,
    FIELD_ADDR_BASE,
    FIELD_STR_OFFSETS_BASE,
    FIELD_LOCLISTS_BASE,
    FIELD_RNGLISTS_BASE,
    FIELD_SPLIT_RANGES_BASE,
    FIELD_DWO_NAME,
    FIELD_DWO_ID,
    FIELD_UNUSED, // takes the values that must be read only to find their end
    FIELD_COUNT
};

// What an entry is to location coverage.
enum entry_role {
    ROLE_OTHER,
    ROLE_IGNORED,  // with all its children: a function type, or a declared function
    ROLE_ABSTRACT, // the pattern of an inlined function
    ROLE_FUNCTION,
    ROLE_INLINED,
    ROLE_BLOCK,
    ROLE_PARAMETER,
    ROLE_VARIABLE,
    ROLE_CONSTANT_MEMBER,
};

struct step {
    uint32_t gap; // bytes to pass over first
    struct form form;
    uint8_t field;
    uint64_t constant; // for a form that takes no bytes
};

// The steps, and then `tail` more bytes, reach the end of the entry.
struct step_list {
    const struct step *steps;
    uint32_t count, tail;
};

// Where a little-endian field of 1 to 8 bytes ends. All zero for a field that a step reads.
struct field_place {
    int16_t distance;
    uint8_t edge; // what that counts from: 0 for the start of the attributes, 1 for their end
    uint8_t size;
};

struct abbrev {
    struct step_list skip, read;
    uint32_t tag;
    uint8_t role;
    bool has_children, has_constant, artificial, describes_calls;
    uint8_t classes[FIELD_COUNT];
    struct field_place places[FIELD_COUNT];
};

enum hop_kind {
    HOP_FIXED = 1, // its size is known from its code
    HOP_INERT = 2, // and it means nothing to location coverage
};

// What it takes to pass over an entry, small enough that a table of them stays in the cache.
struct hop {
    uint8_t size, kinds;
    int16_t depth; // 1 if children follow, and -1 for the entry that ends them
};

struct abbrev_table {
    struct abbrev *items;
    size_t count;
    size_t in_order;        // this many have the codes 1, 2, 3 and so on
    struct id_map codes;    // of the rest
    const struct hop *hops; // by code, for the first codes
    size_t hop_count;
    uint64_t stored_size;
};

// Call abbrev_table_free even if this fails. The steps are put in `arena`.
bool abbrev_table_read(struct abbrev_table *table, const struct section *section, uint64_t offset,
                       struct dwarf_format format, struct arena *arena, struct error *err);
void abbrev_table_free(struct abbrev_table *table);

// NULL if there is none.
static inline const struct abbrev *abbrev_find(const struct abbrev_table *table, uint64_t code)
{
    if (code - 1 < table->in_order)
        return &table->items[code - 1];
    uint32_t id;
    return id_map_find(&table->codes, code, &id) ? &table->items[table->in_order + id] : NULL;
}
