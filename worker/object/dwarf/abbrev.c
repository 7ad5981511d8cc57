#include "worker/object/dwarf/abbrev.h"

#include "worker/object/dwarf/constants.h"

#include <stdalign.h>

enum { ATTRIBUTE_LIMIT = 256, LONGEST_ATTRIBUTE = 32, CODES_OF_TWO_BYTES = 1 << 14 };

static enum dwarf_field field_of(uint64_t attribute)
{
    static const struct {
        uint16_t attribute;
        uint8_t field;
    } fields[] = {
        {DW_AT_name, FIELD_NAME},
        {DW_AT_decl_file, FIELD_DECL_FILE},
        {DW_AT_decl_line, FIELD_DECL_LINE},
        {DW_AT_abstract_origin, FIELD_ORIGIN},
        {DW_AT_location, FIELD_LOCATION},
        {DW_AT_linkage_name, FIELD_LINKAGE_NAME},
        {DW_AT_MIPS_linkage_name, FIELD_LINKAGE_NAME},
        {DW_AT_specification, FIELD_SPECIFICATION},
        {DW_AT_low_pc, FIELD_LOW_PC},
        {DW_AT_high_pc, FIELD_HIGH_PC},
        {DW_AT_ranges, FIELD_RANGES},
        {DW_AT_call_file, FIELD_CALL_FILE},
        {DW_AT_call_line, FIELD_CALL_LINE},
        {DW_AT_GNU_discriminator, FIELD_CALL_DISCRIMINATOR},
        {DW_AT_const_value, FIELD_CONST_VALUE},
        {DW_AT_import, FIELD_IMPORT},
        {DW_AT_comp_dir, FIELD_COMP_DIR},
        {DW_AT_producer, FIELD_PRODUCER},
        {DW_AT_stmt_list, FIELD_STMT_LIST},
        {DW_AT_addr_base, FIELD_ADDR_BASE},
        {DW_AT_GNU_addr_base, FIELD_ADDR_BASE},
        {DW_AT_str_offsets_base, FIELD_STR_OFFSETS_BASE},
        {DW_AT_loclists_base, FIELD_LOCLISTS_BASE},
        {DW_AT_rnglists_base, FIELD_RNGLISTS_BASE},
        {DW_AT_GNU_ranges_base, FIELD_SPLIT_RANGES_BASE},
        {DW_AT_dwo_name, FIELD_DWO_NAME},
        {DW_AT_GNU_dwo_name, FIELD_DWO_NAME},
        {DW_AT_GNU_dwo_id, FIELD_DWO_ID},
    };
    // Unrolled, the compiler makes a switch of it.
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].attribute == attribute)
            return fields[i].field;
    return FIELD_UNUSED;
}

static enum entry_role role_of(const struct abbrev *abbrev, bool declared, bool abstract)
{
    switch (abbrev->tag) {
    case DW_TAG_subroutine_type:
        return ROLE_IGNORED;
    case DW_TAG_subprogram:
    case DW_TAG_inlined_subroutine:
        if (declared || abstract)
            return declared ? ROLE_IGNORED : ROLE_ABSTRACT;
        return abbrev->tag == DW_TAG_subprogram ? ROLE_FUNCTION : ROLE_INLINED;
    case DW_TAG_lexical_block:
        return declared ? ROLE_IGNORED : ROLE_BLOCK;
    case DW_TAG_formal_parameter:
        return ROLE_PARAMETER;
    case DW_TAG_variable:
        return declared ? ROLE_OTHER : ROLE_VARIABLE;
    case DW_TAG_member:
        return abbrev->has_constant ? ROLE_CONSTANT_MEMBER : ROLE_OTHER;
    default:
        return ROLE_OTHER;
    }
}

// Takes the attributes of fixed size at either end off the steps' hands.
static void place_fields(struct abbrev *abbrev, struct step *attributes, size_t count)
{
    size_t first = 0;
    while (first < count && attributes[first].form.encoding == ENCODING_FIXED)
        first++;
    int distance = 0;
    for (size_t end = count; end && attributes[end - 1].form.encoding == ENCODING_FIXED; end--) {
        const struct step *last = &attributes[end - 1];
        abbrev->places[last->field] = (struct field_place){(int16_t)distance, 1, last->form.size};
        distance -= last->form.size;
    }
    distance = 0;
    for (size_t i = 0; i < first; i++) {
        distance += attributes[i].form.size;
        abbrev->places[attributes[i].field] =
            (struct field_place){(int16_t)distance, 0, attributes[i].form.size};
    }
    for (size_t i = 0; i < count; i++) {
        struct field_place *place = &abbrev->places[attributes[i].field];
        if (place->size > sizeof(uint64_t))
            place->size = 0;
        if (place->size)
            attributes[i].field = FIELD_UNUSED;
    }
}

static struct step_list compile_steps(const struct step *attributes, size_t count, bool reading,
                                      struct arena *arena)
{
    struct step steps[ATTRIBUTE_LIMIT];
    struct step_list list = {0};
    for (size_t i = 0; i < count; i++) {
        struct step step = attributes[i];
        if (step.form.encoding == ENCODING_FIXED && (!reading || step.field == FIELD_UNUSED)) {
            list.tail += step.form.size;
        } else {
            step.gap = list.tail;
            steps[list.count++] = step;
            list.tail = 0;
        }
    }
    size_t size = list.count * sizeof *steps;
    list.steps = memcpy(arena_alloc_aligned(arena, size, alignof(struct step)), steps, size);
    return list;
}

static struct abbrev read_abbrev(const struct section *section, struct cursor *c,
                                 struct dwarf_format format, struct arena *arena)
{
    struct abbrev abbrev = {.tag = cursor_uleb32(c)};
    abbrev.has_children = cursor_uint(c, 1);
    struct step attributes[ATTRIBUTE_LIMIT];
    size_t count = 0;
    bool declared = false, abstract = false;
    for (;; count++) {
        section_need(section, c, LONGEST_ATTRIBUTE);
        uint64_t attribute = cursor_uleb(c), code = cursor_uleb(c);
        if (!attribute && !code)
            break;
        if (count == ATTRIBUTE_LIMIT) {
            cursor_fail(c, "an abbreviation has more than the limit of 256 attributes");
            break;
        }
        uint64_t constant = code == DW_FORM_implicit_const ? (uint64_t)cursor_sleb(c) : 0;
        struct form form = form_describe(code, format);
        enum dwarf_field field = field_of(attribute);
        if (abbrev.classes[field])
            field = FIELD_UNUSED; // the first of a repeated attribute holds
        abbrev.classes[field] = form.class;
        attributes[count] = (struct step){0, form, field, constant};
        declared |= attribute == DW_AT_declaration;
        abstract |= attribute == DW_AT_inline;
        abbrev.has_constant |= attribute == DW_AT_const_value;
        abbrev.describes_calls |=
            attribute == DW_AT_call_all_calls || attribute == DW_AT_GNU_all_call_sites;
        abbrev.artificial |= attribute == DW_AT_artificial;
    }
    abbrev.role = role_of(&abbrev, declared, abstract);
    if (!section->big_endian)
        place_fields(&abbrev, attributes, count);
    abbrev.skip = compile_steps(attributes, count, false, arena);
    abbrev.read = compile_steps(attributes, count, true, arena);
    return abbrev;
}

static void list_hops(struct abbrev_table *table, struct arena *arena)
{
    table->hop_count = number_min(table->in_order + 1, CODES_OF_TWO_BYTES);
    struct hop *hops = arena_alloc(arena, table->hop_count, sizeof *hops);
    hops[0] = (struct hop){0, HOP_FIXED | HOP_INERT, -1};
    for (size_t code = 1; code < table->hop_count; code++) {
        const struct abbrev *abbrev = &table->items[code - 1];
        bool inert = abbrev->role == ROLE_OTHER && !abbrev->classes[FIELD_HIGH_PC] &&
                     !abbrev->classes[FIELD_RANGES];
        if (!abbrev->skip.count && abbrev->skip.tail <= UINT8_MAX)
            hops[code] =
                (struct hop){(uint8_t)abbrev->skip.tail, inert ? HOP_FIXED | HOP_INERT : HOP_FIXED,
                             abbrev->has_children};
    }
    table->hops = hops;
}

bool abbrev_table_read(struct abbrev_table *table, const struct section *section, uint64_t offset,
                       struct dwarf_format format, struct arena *arena, struct error *err)
{
    *table = (struct abbrev_table){0};
    size_t capacity = 0;
    struct cursor c = section_at(section, offset, LONGEST_ATTRIBUTE, err);
    // The last table of a section may lack its final zero.
    for (uint64_t code; cursor_left(&c) && (code = cursor_uleb(&c));) {
        if (code == table->count + 1 && table->in_order == table->count)
            table->in_order++;
        else if (code <= table->in_order ||
                 table->in_order + id_map_add(&table->codes, code) != table->count)
            return fail_in(section, err, c.pos, "two abbreviations have the same code");
        table->items = array_grow(table->items, &capacity, table->count + 1, sizeof *table->items);
        table->items[table->count++] = read_abbrev(section, &c, format, arena);
        section_need(section, &c, LONGEST_ATTRIBUTE);
    }
    list_hops(table, arena);
    table->stored_size = c.pos - number_min(offset, c.pos);
    return section_ok(section, err);
}

void abbrev_table_free(struct abbrev_table *table)
{
    free(table->items);
    id_map_free(&table->codes);
}
