#include "proto/base/cursor.h"

uint64_t cursor_fail(struct cursor *c, const char *what)
{
    fail_at(c->err, c->pos, "%s", what);
    c->pos = c->end;
    return 0;
}

uint64_t cursor_long_uleb(struct cursor *c)
{
    // A partition's ids are mostly of this size.
    const uint8_t *next = cursor_left(c) >= 3 ? c->file + c->pos : NULL;
    if (next && next[0] & next[1] & ~next[2] & 0x80) {
        c->pos += 3;
        return (next[0] & 0x7FU) | (next[1] & 0x7FU) << 7 | (uint64_t)next[2] << 14;
    }
    uint64_t value = 0;
    for (size_t pos = c->pos, shift = 0; pos < c->end; shift += 7) {
        uint8_t byte = c->file[pos++];
        uint64_t bits = byte & 0x7F;
        // Writers may pad a number with zero groups, to any length.
        if (shift >= 63 && bits > (shift == 63))
            return cursor_fail(c, "a number does not fit in 64 bits");
        value |= shift < 64 ? bits << shift : 0;
        if (byte < 0x80) {
            c->pos = pos;
            return value;
        }
    }
    return cursor_fail(c, "cut short inside a number");
}

int64_t cursor_sleb(struct cursor *c)
{
    uint64_t value = 0;
    for (size_t pos = c->pos, shift = 0; pos < c->end;) {
        uint8_t byte = c->file[pos++];
        value |= shift < 64 ? (uint64_t)(byte & 0x7F) << shift : 0;
        shift += 7;
        if (byte < 0x80) {
            c->pos = pos;
            return (int64_t)(shift < 64 && byte & 0x40 ? value | UINT64_MAX << shift : value);
        }
    }
    return (int64_t)cursor_fail(c, "cut short inside a number");
}

size_t cursor_count(struct cursor *c, size_t item_size)
{
    uint64_t count = cursor_uleb(c);
    if (count > cursor_left(c) / item_size)
        return cursor_fail(c, "a count is larger than the data that follows it");
    return count;
}

struct cursor cursor_slice(struct cursor *c, uint64_t size)
{
    if (size > cursor_left(c))
        size = cursor_fail(c, "a size is larger than the data that follows it");
    struct cursor slice = *c;
    c->pos += size;
    slice.end = c->pos;
    return slice;
}

struct bytes cursor_bytes(struct cursor *c, uint64_t size)
{
    struct cursor slice = cursor_slice(c, size);
    size = cursor_left(&slice);
    return size ? (struct bytes){(const char *)slice.file + slice.pos, size} : BYTES("");
}

struct bytes cursor_sized(struct cursor *c)
{
    return cursor_bytes(c, cursor_uleb(c));
}

struct bytes cursor_string(struct cursor *c)
{
    const uint8_t *nul = cursor_left(c) ? memchr(c->file + c->pos, 0, cursor_left(c)) : NULL;
    if (!nul) {
        cursor_fail(c, "cut short inside a string");
        return BYTES("");
    }
    struct bytes text = bytes_between((const char *)c->file + c->pos, (const char *)nul);
    c->pos += text.size + 1;
    return text;
}

void cursor_seek(struct cursor *c, uint64_t pos)
{
    if (pos > c->end || !cursor_ok(c))
        cursor_fail(c, "an offset points past the end of the data");
    else
        c->pos = pos;
}

bool cursor_finish(struct cursor *c)
{
    if (cursor_left(c))
        cursor_fail(c, "unexpected bytes follow the data");
    return cursor_ok(c);
}
