#include "worker/object/dwarf/form.h"

#include "proto/base/array.h"
#include "worker/object/dwarf/constants.h"

// Stand-ins for the sizes that the unit decides.
enum { ADDRESS_SIZED = 0xFE, OFFSET_SIZED = 0xFF };

static const struct form standard_forms[] = {
    [DW_FORM_addr] = {ENCODING_FIXED, ADDRESS_SIZED, VALUE_ADDRESS},
    [DW_FORM_addrx] = {ENCODING_ULEB, 0, VALUE_ADDRESS_INDEX},
    [DW_FORM_addrx1] = {ENCODING_FIXED, 1, VALUE_ADDRESS_INDEX},
    [DW_FORM_addrx2] = {ENCODING_FIXED, 2, VALUE_ADDRESS_INDEX},
    [DW_FORM_addrx3] = {ENCODING_FIXED, 3, VALUE_ADDRESS_INDEX},
    [DW_FORM_addrx4] = {ENCODING_FIXED, 4, VALUE_ADDRESS_INDEX},
    [DW_FORM_block] = {ENCODING_BLOCK, 0, VALUE_BLOCK},
    [DW_FORM_block1] = {ENCODING_BLOCK, 1, VALUE_BLOCK},
    [DW_FORM_block2] = {ENCODING_BLOCK, 2, VALUE_BLOCK},
    [DW_FORM_block4] = {ENCODING_BLOCK, 4, VALUE_BLOCK},
    [DW_FORM_exprloc] = {ENCODING_BLOCK, 0, VALUE_BLOCK},
    [DW_FORM_data1] = {ENCODING_FIXED, 1, VALUE_CONSTANT},
    [DW_FORM_data2] = {ENCODING_FIXED, 2, VALUE_CONSTANT},
    [DW_FORM_data4] = {ENCODING_FIXED, 4, VALUE_CONSTANT},
    [DW_FORM_data8] = {ENCODING_FIXED, 8, VALUE_CONSTANT},
    [DW_FORM_data16] = {ENCODING_FIXED, 16, VALUE_OTHER},
    [DW_FORM_sdata] = {ENCODING_SLEB, 0, VALUE_CONSTANT},
    [DW_FORM_udata] = {ENCODING_ULEB, 0, VALUE_CONSTANT},
    [DW_FORM_implicit_const] = {ENCODING_FIXED, 0, VALUE_CONSTANT},
    [DW_FORM_flag] = {ENCODING_FIXED, 1, VALUE_OTHER},
    [DW_FORM_flag_present] = {ENCODING_FIXED, 0, VALUE_OTHER},
    [DW_FORM_indirect] = {ENCODING_INDIRECT, 0, VALUE_OTHER},
    [DW_FORM_sec_offset] = {ENCODING_FIXED, OFFSET_SIZED, VALUE_SECTION_OFFSET},
    [DW_FORM_loclistx] = {ENCODING_ULEB, 0, VALUE_LIST_INDEX},
    [DW_FORM_rnglistx] = {ENCODING_ULEB, 0, VALUE_LIST_INDEX},
    [DW_FORM_ref1] = {ENCODING_FIXED, 1, VALUE_UNIT_REFERENCE},
    [DW_FORM_ref2] = {ENCODING_FIXED, 2, VALUE_UNIT_REFERENCE},
    [DW_FORM_ref4] = {ENCODING_FIXED, 4, VALUE_UNIT_REFERENCE},
    [DW_FORM_ref8] = {ENCODING_FIXED, 8, VALUE_UNIT_REFERENCE},
    [DW_FORM_ref_udata] = {ENCODING_ULEB, 0, VALUE_UNIT_REFERENCE},
    [DW_FORM_ref_addr] = {ENCODING_FIXED, OFFSET_SIZED, VALUE_FILE_REFERENCE},
    [DW_FORM_ref_sup4] = {ENCODING_FIXED, 4, VALUE_SUPPLEMENT_REFERENCE},
    [DW_FORM_ref_sup8] = {ENCODING_FIXED, 8, VALUE_SUPPLEMENT_REFERENCE},
    [DW_FORM_ref_sig8] = {ENCODING_FIXED, 8, VALUE_OTHER},
    [DW_FORM_string] = {ENCODING_STRING, 0, VALUE_INLINE_STRING},
    [DW_FORM_strp] = {ENCODING_FIXED, OFFSET_SIZED, VALUE_STRING_OFFSET},
    [DW_FORM_line_strp] = {ENCODING_FIXED, OFFSET_SIZED, VALUE_LINE_STRING_OFFSET},
    [DW_FORM_strp_sup] = {ENCODING_FIXED, OFFSET_SIZED, VALUE_SUPPLEMENT_STRING_OFFSET},
    [DW_FORM_strx] = {ENCODING_ULEB, 0, VALUE_STRING_INDEX},
    [DW_FORM_strx1] = {ENCODING_FIXED, 1, VALUE_STRING_INDEX},
    [DW_FORM_strx2] = {ENCODING_FIXED, 2, VALUE_STRING_INDEX},
    [DW_FORM_strx3] = {ENCODING_FIXED, 3, VALUE_STRING_INDEX},
    [DW_FORM_strx4] = {ENCODING_FIXED, 4, VALUE_STRING_INDEX},
};

static struct form vendor_form(uint64_t code)
{
    switch (code) {
    case DW_FORM_GNU_addr_index:
        return standard_forms[DW_FORM_addrx];
    case DW_FORM_GNU_str_index:
        return standard_forms[DW_FORM_strx];
    case DW_FORM_GNU_strp_alt:
        return standard_forms[DW_FORM_strp_sup];
    case DW_FORM_GNU_ref_alt:
        return (struct form){ENCODING_FIXED, OFFSET_SIZED, VALUE_SUPPLEMENT_REFERENCE};
    case DW_FORM_LLVM_addrx_offset:
        return (struct form){ENCODING_INDEX_PLUS, 0, VALUE_ADDRESS_INDEX_PLUS};
    default:
        return (struct form){ENCODING_UNKNOWN, 0, VALUE_OTHER};
    }
}

struct form form_describe(uint64_t code, struct dwarf_format format)
{
    struct form form = code < COUNT_OF(standard_forms) ? standard_forms[code] : vendor_form(code);
    if (form.size == ADDRESS_SIZED || (code == DW_FORM_ref_addr && format.version == 2))
        form.size = format.address_size;
    else if (form.size == OFFSET_SIZED)
        form.size = format.offset_size;
    return form;
}

struct dwarf_value form_read(struct cursor *c, struct form form, struct dwarf_format format)
{
    while (form.encoding == ENCODING_INDIRECT)
        form = form_describe(cursor_uleb(c), format);
    struct dwarf_value value = {form.class, c->pos};
    switch (form.encoding) {
    case ENCODING_FIXED:
        if (form.size > 8)
            cursor_bytes(c, form.size);
        else
            value.number = cursor_uint(c, form.size);
        break;
    case ENCODING_ULEB:
        value.number = cursor_uleb(c);
        break;
    case ENCODING_SLEB:
        value.number = (uint64_t)cursor_sleb(c);
        break;
    case ENCODING_STRING:
        cursor_string(c);
        break;
    case ENCODING_BLOCK:
        cursor_bytes(c, form.size ? cursor_uint(c, form.size) : cursor_uleb(c));
        break;
    case ENCODING_INDEX_PLUS:
        value.number = (uint64_t)cursor_uleb32(c) << 32;
        value.number |= cursor_uint(c, 4);
        break;
    default:
        cursor_fail(c, "a value has an unknown form");
    }
    return value;
}

uint64_t dwarf_read_length(struct cursor *c, uint8_t *offset_size)
{
    uint64_t length = cursor_uint(c, 4);
    *offset_size = length == UINT32_MAX ? 8 : 4;
    return length == UINT32_MAX ? cursor_uint(c, 8) : length;
}
