#include "worker/object/dwarf/abbrev.h"

#include "worker/object/dwarf/constants.h"

#include <stdalign.h>

enum { ATTRIBUTE_LIMIT = 256, LONGEST_ATTRIBUTE = 32 };

struct step_builder {
    struct step steps[ATTRIBUTE_LIMIT];
    uint32_t count, gap;
};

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

static void add_step(struct step_builder *builder, struct form form, enum dwarf_field field,
                     uint64_t constant)
{
    if (field == FIELD_UNUSED && form.encoding == ENCODING_FIXED) {
        builder->gap += form.size;
        return;
    }
    builder->steps[builder->count++] = (struct step){builder->gap, form, field, constant};
    builder->gap = 0;
}

static struct step_list finish_steps(const struct step_builder *builder, struct arena *arena)
{
    size_t size = builder->count * sizeof(struct step);
    struct step *steps = arena_alloc_aligned(arena, size, alignof(struct step));
    return (struct step_list){memcpy(steps, builder->steps, size), builder->count, builder->gap};
}

static struct abbrev read_abbrev(const struct section *section, struct cursor *c,
                                 struct dwarf_format format, struct arena *arena)
{
    struct abbrev abbrev = {.tag = cursor_uleb32(c)};
    abbrev.has_children = cursor_uint(c, 1);
    struct step_builder skip, read;
    skip.count = skip.gap = read.count = read.gap = 0;
    bool declared = false, abstract = false;
    for (size_t count = 0;; count++) {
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
        add_step(&read, form, field, constant);
        add_step(&skip, form, FIELD_UNUSED, 0);
        declared |= attribute == DW_AT_declaration;
        abstract |= attribute == DW_AT_inline;
        abbrev.has_constant |= attribute == DW_AT_const_value;
        abbrev.describes_calls |=
            attribute == DW_AT_call_all_calls || attribute == DW_AT_GNU_all_call_sites;
        abbrev.artificial |= attribute == DW_AT_artificial;
    }
    abbrev.role = role_of(&abbrev, declared, abstract);
    abbrev.skip = finish_steps(&skip, arena);
    abbrev.read = finish_steps(&read, arena);
    return abbrev;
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
    table->stored_size = c.pos - number_min(offset, c.pos);
    return section_ok(section, err);
}

void abbrev_table_free(struct abbrev_table *table)
{
    free(table->items);
    id_map_free(&table->codes);
}
