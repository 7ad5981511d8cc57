// How an attribute's value is stored, and what kind of thing it is.
#pragma once

#include "proto/base/cursor.h"

// What the sizes of values depend on.
struct dwarf_format {
    uint8_t version, address_size, offset_size;
};

enum value_class {
    VALUE_ABSENT,
    VALUE_OTHER, // present, but of no use to us
    VALUE_CONSTANT,
    VALUE_BLOCK,
    VALUE_SECTION_OFFSET,
    VALUE_LIST_INDEX,
    VALUE_ADDRESS,
    VALUE_ADDRESS_INDEX,
    VALUE_ADDRESS_INDEX_PLUS, // the index in the high half, and an offset in the low one
    VALUE_UNIT_REFERENCE,
    VALUE_FILE_REFERENCE,
    VALUE_SUPPLEMENT_REFERENCE,
    VALUE_INLINE_STRING, // its offset in the section that was being read
    VALUE_STRING_OFFSET,
    VALUE_LINE_STRING_OFFSET,
    VALUE_SUPPLEMENT_STRING_OFFSET,
    VALUE_STRING_INDEX,
};

enum form_encoding {
    ENCODING_UNKNOWN,
    ENCODING_FIXED, // `size` bytes, which may be none
    ENCODING_ULEB,
    ENCODING_SLEB,
    ENCODING_STRING,
    ENCODING_BLOCK, // a length of `size` bytes, or a ULEB128 if that is 0; then the bytes
    ENCODING_INDEX_PLUS,
    ENCODING_INDIRECT,
};

struct form {
    uint8_t encoding, size, class;
};

struct dwarf_value {
    enum value_class class;
    uint64_t number;
};

struct form form_describe(uint64_t code, struct dwarf_format format);
struct dwarf_value form_read(struct cursor *c, struct form form, struct dwarf_format format);

// Reads the length that starts a unit or a table, and tells 32-bit DWARF from 64-bit.
uint64_t dwarf_read_length(struct cursor *c, uint8_t *offset_size);

// For the sizes that vary by unit: nearly always 4 or 8, which then cost one load.
static inline uint64_t dwarf_read_word(struct cursor *c, size_t size)
{
    if (size == 4)
        return cursor_uint(c, 4);
    return size == 8 ? cursor_uint(c, 8) : cursor_uint(c, size);
}
