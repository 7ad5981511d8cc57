#include "worker/object/dwarf/expression.h"

#include "proto/base/array.h"
#include "worker/object/dwarf/constants.h"

// Operands are spelled: a digit for that many bytes, 'a' an address, 'o' a section offset, 'n' a
// LEB128 number, 'b' a block with a LEB128 length, and 'B' a block with a one-byte length.
static const struct operator_range {
    uint8_t first, last;
    char operands[3];
    bool unknown_to_llvm;
} operators[] = {
    {0x30, 0x6F, "", false},   // lit0 to reg31
    {0x70, 0x91, "n", false},  // breg0 to breg31, regx, fbreg
    {0x9F, 0x9F, "", false},   // stack_value
    {0x03, 0x03, "a", false},  // addr
    {0x06, 0x06, "", false},   // deref
    {0x08, 0x09, "1", false},  // const1u, const1s
    {0x0A, 0x0B, "2", false},  // const2u, const2s
    {0x0C, 0x0D, "4", false},  // const4u, const4s
    {0x0E, 0x0F, "8", false},  // const8u, const8s
    {0x10, 0x11, "n", false},  // constu, consts
    {0x12, 0x14, "", false},   // dup, drop, over
    {0x15, 0x15, "1", false},  // pick
    {0x16, 0x22, "", false},   // swap to plus
    {0x23, 0x23, "n", false},  // plus_uconst
    {0x24, 0x27, "", false},   // shl to xor
    {0x28, 0x28, "2", false},  // bra
    {0x29, 0x2E, "", false},   // eq to ne
    {0x2F, 0x2F, "2", false},  // skip
    {0x92, 0x92, "nn", false}, // bregx
    {0x93, 0x93, "n", false},  // piece
    {0x94, 0x95, "1", false},  // deref_size, xderef_size
    {0x96, 0x97, "", false},   // nop, push_object_address
    {0x98, 0x98, "2", false},  // call2
    {0x99, 0x99, "4", false},  // call4
    {0x9A, 0x9A, "o", false},  // call_ref
    {0x9B, 0x9C, "", false},   // form_tls_address, call_frame_cfa
    {0x9D, 0x9D, "nn", false}, // bit_piece
    {0x9E, 0x9E, "b", false},  // implicit_value
    {0xA0, 0xA0, "on", false}, // implicit_pointer
    {0xA1, 0xA2, "n", false},  // addrx, constx
    {0xA4, 0xA4, "nB", true},  // const_type
    {0xA5, 0xA5, "nn", false}, // regval_type
    {0xA6, 0xA7, "1n", true},  // deref_type, xderef_type
    {0xA8, 0xA8, "n", false},  // convert
    {0xA9, 0xA9, "n", true},   // reinterpret
    {0xE0, 0xE0, "", false},   // GNU_push_tls_address
    {0xE9, 0xE9, "n", false},  // LLVM_user, whose operations for CPUs have no operands
    {0xF0, 0xF0, "", true},    // GNU_uninit
    {0xF2, 0xF2, "on", false}, // GNU_implicit_pointer
    {0xF4, 0xF4, "nB", true},  // GNU_const_type
    {0xF5, 0xF5, "nn", true},  // GNU_regval_type
    {0xF6, 0xF6, "1n", true},  // GNU_deref_type
    {0xF7, 0xF7, "n", true},   // GNU_convert
    {0xF9, 0xF9, "n", true},   // GNU_reinterpret
    {0xFA, 0xFA, "4", true},   // GNU_parameter_ref
    {0xFB, 0xFC, "n", false},  // GNU_addr_index, GNU_const_index
    {0xFD, 0xFD, "o", true},   // GNU_variable_value
};

static bool is_entry_value(uint64_t code)
{
    return code == DW_OP_entry_value || code == DW_OP_GNU_entry_value;
}

static const struct operator_range *find_operator(uint64_t code)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (code >= operators[i].first && code <= operators[i].last)
            return &operators[i];
    return NULL;
}

static void skip_operand(struct cursor *c, char operand, struct dwarf_format format)
{
    if (operand == 'n')
        cursor_sleb(c);
    else if (operand == 'b')
        cursor_sized(c);
    else if (operand == 'B')
        cursor_bytes(c, cursor_uint(c, 1));
    else if (operand == 'a' || (operand == 'o' && format.version == 2))
        cursor_bytes(c, format.address_size);
    else
        cursor_bytes(c, operand == 'o' ? format.offset_size : (uint64_t)(operand - '0'));
}

static __attribute__((noinline)) bool
search_operators(struct bytes expression, struct dwarf_format format, bool llvm_compatible)
{
    struct error ignored = {0};
    for (struct cursor c = cursor_over(expression, &ignored); cursor_left(&c);) {
        uint64_t code = cursor_uint(&c, 1);
        if (is_entry_value(code))
            return true;
        const struct operator_range *known = find_operator(code);
        if (!known || (known->unknown_to_llvm && llvm_compatible))
            break;
        for (const char *operand = known->operands; *operand; operand++)
            skip_operand(&c, *operand, format);
    }
    return false;
}

bool expression_uses_entry_value(struct bytes expression, struct dwarf_format format,
                                 bool llvm_compatible)
{
    // The byte is rare, and mostly comes first. Anywhere else it may be part of an operand.
    for (size_t i = 0; i < expression.size; i++)
        if (is_entry_value((uint8_t)expression.data[i]))
            return i == 0 || search_operators(expression, format, llvm_compatible);
    return false;
}
