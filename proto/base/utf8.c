#include "proto/base/utf8.h"

enum { REPLACEMENT = 0xFFFD };

void utf8_add_code_point(struct buffer *out, uint32_t code_point)
{
    static const uint8_t first_marks[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_add_byte(out, (uint8_t)(first_marks[following] | code_point >> 6 * following));
    while (following--)
        buffer_add_byte(out, (uint8_t)(0x80 | (code_point >> 6 * following & 0x3F)));
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

// The size of the valid sequence at text[at], or 0.
static size_t decode(struct bytes text, size_t at, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)text.data[at];
    *code_point = first;
    if (first < 0x80)
        return 1;
    size_t size = 2 + (size_t)(first >= 0xE0) + (first >= 0xF0);
    if (first < 0xC0 || first > 0xF4 || size > text.size - at)
        return 0;
    uint32_t value = first & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(text.data[at + i]))
            return 0;
        value = value << 6 | (text.data[at + i] & 0x3F);
    }
    *code_point = value;
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value >= smallest[size] && value <= 0x10FFFF && !surrogate ? size : 0;
}

struct bytes utf8_repaired(struct bytes text, struct buffer *scratch)
{
    uint32_t code_point;
    size_t copied = 0;
    scratch->size = 0;
    for (size_t at = 0; at < text.size;) {
        size_t size = decode(text, at, &code_point);
        if (!size) {
            buffer_add(scratch, (struct bytes){text.data + copied, at - copied});
            utf8_add_code_point(scratch, REPLACEMENT);
            copied = ++at;
        }
        at += size;
    }
    if (!copied)
        return text;
    buffer_add(scratch, bytes_after(text, copied));
    return buffer_bytes(scratch);
}

void utf8_add_printable(struct buffer *out, struct bytes text)
{
    size_t at = 0;
    while (at < text.size && text.data[at] >= ' ' && text.data[at] <= '~')
        at++;
    buffer_add(out, (struct bytes){text.data, at});
    while (at < text.size) {
        uint32_t code_point;
        size_t size = decode(text, at, &code_point);
        if (code_point == '\n' || code_point == '\r' || code_point == '\t')
            code_point = ' ';
        else if (!size || code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0))
            code_point = REPLACEMENT;
        utf8_add_code_point(out, code_point);
        at += size ? size : 1;
    }
}

size_t utf8_length(struct bytes text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !is_continuation(text.data[i]);
    return length;
}

struct bytes utf8_prefix(struct bytes text, size_t length)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_continuation(text.data[i]) && length-- == 0)
            return (struct bytes){text.data, i};
    return text;
}
