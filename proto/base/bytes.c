#include "proto/base/bytes.h"

#include "proto/base/number.h"

#include <ctype.h>

int bytes_compare(struct bytes a, struct bytes b)
{
    size_t shared = number_min(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : number_compare(a.size, b.size);
}

const char *bytes_find(struct bytes text, struct bytes wanted)
{
    return text.size ? memmem(text.data, text.size, wanted.data, wanted.size) : NULL;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct bytes bytes_trim(struct bytes text)
{
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    while (text.size && is_space(*text.data)) {
        text.data++;
        text.size--;
    }
    return text;
}

struct bytes bytes_skip_bom(struct bytes text)
{
    return bytes_starts_with(text, BYTES("\xEF\xBB\xBF")) ? bytes_after(text, 3) : text;
}

bool bytes_next_line(struct bytes *rest, struct bytes *line)
{
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, '\n', rest->size);
    *line = end ? bytes_between(rest->data, end) : *rest;
    *rest = bytes_after(*rest, line->size + 1);
    if (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    return true;
}

bool bytes_to_uint(struct bytes text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned)(uint8_t)text.data[i] - '0';
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return text.size > 0;
}

bool bytes_to_size(struct bytes text, uint64_t *size)
{
    static const char units[] = {'K', 'M', 'G', 'T'};
    const char *unit =
        text.size ? memchr(units, toupper((uint8_t)text.data[text.size - 1]), sizeof units) : NULL;
    text.size -= unit != NULL;
    if (!bytes_to_uint(text, size))
        return false;
    *size = number_multiply(*size, unit ? KIB << 10 * (unit - units) : 1);
    return *size;
}
