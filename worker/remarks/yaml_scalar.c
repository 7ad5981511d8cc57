#include "worker/remarks/yaml_scalar.h"

#include "proto/base/utf8.h"
#include "proto/base/word.h"

#define BLOCK_INDENT BYTES("      ")

// The compiler picks each target's instructions for these, or plain words.
typedef uint8_t lanes __attribute__((vector_size(16)));

// These two take one byte, or lanes of them. A control character here is any but a tab.
#define IS_CONTROL(c) (((c) < ' ') & ((c) != '\t'))
#define IS_PLAIN(c) \
    (((((c) | 0x20) >= 'a') & (((c) | 0x20) <= 'z')) | (((c) >= '0') & ((c) <= '9')) | \
     (((c) >= ',') & ((c) <= '.')) | ((c) == '_') | ((c) == '^') | ((c) == ' ') | ((c) == '\t'))

static inline lanes lanes_at(const char *text)
{
    lanes loaded;
    memcpy(&loaded, text, sizeof loaded);
    return loaded;
}

// The index of the first lane that is not 0, or the count of lanes.
static inline size_t first_lane(lanes set)
{
    uint64_t low = word_load(&set), high = word_load((const char *)&set + sizeof low);
    if (!(low | high))
        return sizeof set;
    return low ? (size_t)__builtin_ctzll(low) / 8 : sizeof low + (size_t)__builtin_ctzll(high) / 8;
}

static size_t plain_length(struct bytes text)
{
    size_t length = 0;
    for (; length + sizeof(lanes) <= text.size; length += sizeof(lanes)) {
        lanes some = lanes_at(text.data + length);
        size_t plain = first_lane((lanes)~IS_PLAIN(some));
        if (plain < sizeof(lanes))
            return length + plain;
    }
    for (const uint8_t *data = (const uint8_t *)text.data;
         length < text.size && IS_PLAIN(data[length]);)
        length++;
    return length;
}

static bool has_control(struct bytes text)
{
    lanes found = {0};
    size_t at = 0;
    for (; at + sizeof(lanes) <= text.size; at += sizeof(lanes))
        found |= (lanes)IS_CONTROL(lanes_at(text.data + at));
    while (at < text.size && !IS_CONTROL((uint8_t)text.data[at]))
        at++;
    return at < text.size || first_lane(found) < sizeof(lanes);
}

static bool scan_plain(struct bytes *rest, struct bytes *value)
{
    size_t length = plain_length(*rest);
    if (!length || *rest->data == '-' || *rest->data == ',' || *rest->data <= ' ')
        return false;
    *value = bytes_trim((struct bytes){rest->data, length});
    *rest = bytes_after(*rest, value->size);
    return true;
}

static bool scan_single_quoted(struct bytes *rest, struct buffer *scratch, struct bytes *value)
{
    scratch->size = 0;
    for (;;) {
        const char *quote = memchr(rest->data, '\'', rest->size);
        if (!quote || has_control(*value = bytes_between(rest->data, quote)))
            return false;
        *rest = bytes_after(*rest, value->size + 1);
        if (!scan_literal(rest, BYTES("'")))
            break;
        buffer_add(scratch, (struct bytes){value->data, value->size + 1});
    }
    if (scratch->size) {
        buffer_add(scratch, *value);
        *value = buffer_bytes(scratch);
    }
    return true;
}

static bool scan_hex(struct bytes *rest, size_t digits, uint32_t *code_point)
{
    static const char hex_digits[] = "0123456789abcdef";
    *code_point = 0;
    for (size_t i = 0; i < digits; i++) {
        bool printable = i < rest->size && rest->data[i] >= '0';
        const char *digit = printable ? strchr(hex_digits, rest->data[i] | 0x20) : NULL;
        if (!digit)
            return false;
        *code_point = *code_point << 4 | (uint32_t)(digit - hex_digits);
    }
    *rest = bytes_after(*rest, digits);
    return *code_point <= 0x10FFFF && (*code_point < 0xD800 || *code_point > 0xDFFF);
}

// From just after the backslash.
static bool scan_escape(struct bytes *rest, uint32_t *code_point)
{
    static const char letters[] = "\\\"0abtnvfreN_LP";
    static const uint16_t meanings[] = {'\\', '"',  0,    '\a', '\b', '\t',   '\n',  '\v',
                                        '\f', '\r', 0x1B, 0x85, 0xA0, 0x2028, 0x2029};
    if (!rest->size)
        return false;
    char letter = *rest->data;
    *rest = bytes_after(*rest, 1);
    if (letter == 'x' || letter == 'u' || letter == 'U')
        return scan_hex(rest, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, code_point);
    const char *known = memchr(letters, letter, sizeof letters - 1);
    if (known)
        *code_point = meanings[known - letters];
    return known;
}

// A raw DEL is kept: LLVM writes it, although YAML forbids it.
static bool scan_double_quoted(struct bytes *rest, struct buffer *scratch, struct bytes *value)
{
    scratch->size = 0;
    while (!scan_literal(rest, BYTES("\""))) {
        uint32_t code_point;
        if (!rest->size || IS_CONTROL((uint8_t)*rest->data))
            return false;
        if (!scan_literal(rest, BYTES("\\"))) {
            buffer_add_byte(scratch, (uint8_t)*rest->data);
            *rest = bytes_after(*rest, 1);
        } else if (scan_escape(rest, &code_point)) {
            utf8_add_code_point(scratch, code_point);
        } else {
            return false;
        }
    }
    *value = buffer_bytes(scratch);
    return true;
}

bool scan_inline_scalar(struct bytes *rest, struct buffer *scratch, struct bytes *value)
{
    if (scan_literal(rest, BYTES("'")))
        return scan_single_quoted(rest, scratch, value);
    if (scan_literal(rest, BYTES("\"")))
        return scan_double_quoted(rest, scratch, value);
    return scan_plain(rest, value);
}

// Exactly six spaces go from each line, even if the first has more: LLVM writes no indent mark.
bool scan_block_scalar(struct bytes *rest, struct buffer *scratch, struct bytes *value)
{
    if (!scan_literal(rest, BYTES("\n")))
        return false;
    scratch->size = 0;
    for (;;) {
        struct bytes line = *rest;
        bool indented = scan_literal(&line, BLOCK_INDENT);
        if (!indented)
            scan_spaces(&line);
        const char *end = line.size ? memchr(line.data, '\n', line.size) : NULL;
        if (!end || (!indented && end != line.data))
            break;
        buffer_add(scratch, bytes_between(line.data, end + 1));
        *rest = bytes_between(end + 1, line.data + line.size);
    }
    // YAML keeps one final newline, and none if there is nothing else.
    while (scratch->size && scratch->data[scratch->size - 1] == '\n')
        scratch->size--;
    if (scratch->size)
        buffer_add_byte(scratch, '\n');
    *value = buffer_bytes(scratch);
    return true;
}
