#include "worker/remarks/yaml_scalar.h"

#include "proto/base/utf8.h"

#define BLOCK_INDENT BYTES("      ")

// The inner loops below have no early exit, so compilers vectorize them.
enum { STRIDE = 16 };

static inline bool is_plain(uint8_t c)
{
    return ((uint8_t)((c | 0x20) - 'a') < 26) | ((uint8_t)(c - '0') < 10) | (c == '_') |
           (c == '^') | (c == ' ') | ((uint8_t)(c - ',') <= '.' - ',') | (c == '\t');
}

// A control character other than a tab.
static inline bool is_control(uint8_t c)
{
    return (c < ' ') & (c != '\t');
}

static size_t plain_length(struct bytes text)
{
    const uint8_t *data = (const uint8_t *)text.data;
    size_t length = 0;
    for (; length + STRIDE <= text.size; length += STRIDE) {
        uint8_t others = 0;
        for (size_t i = 0; i < STRIDE; i++)
            others |= !is_plain(data[length + i]);
        if (others)
            break;
    }
    while (length < text.size && is_plain(data[length]))
        length++;
    return length;
}

static bool has_control(struct bytes text)
{
    const uint8_t *data = (const uint8_t *)text.data;
    uint8_t found = 0;
    size_t at = 0;
    for (; at + STRIDE <= text.size; at += STRIDE)
        for (size_t i = 0; i < STRIDE; i++)
            found |= is_control(data[at + i]);
    for (; at < text.size; at++)
        found |= is_control(data[at]);
    return found;
}

static bool scan_plain(struct bytes *rest, struct bytes *value)
{
    size_t length = plain_length(*rest);
    if (!length || strchr("-, \t", *rest->data))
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
        if (!rest->size || is_control((uint8_t)*rest->data))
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

bool scan_line_end(struct bytes *rest)
{
    bool ended = false;
    for (struct bytes ahead = *rest;; ended = true, *rest = ahead) {
        scan_spaces(&ahead);
        if (!scan_literal(&ahead, BYTES("\n")))
            return ended;
    }
}
