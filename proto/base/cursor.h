// Checked reading of binary input, whatever its alignment and the host's byte order.
// After a failed read, that read and every later one give 0 or nothing: read a whole record, then
// ask cursor_ok once.
#pragma once

#include "proto/base/bytes.h"
#include "proto/base/error.h"

struct cursor {
    const uint8_t *file; // the whole input, so pos is the offset that errors name
    size_t pos, end;     // pos <= end
    bool big_endian;
    struct error *err;
};

static inline struct cursor cursor_over(struct bytes input, struct error *err)
{
    return (struct cursor){.file = (const uint8_t *)input.data, .end = input.size, .err = err};
}

static inline bool cursor_ok(const struct cursor *c)
{
    return !error_is_set(c->err);
}

static inline size_t cursor_left(const struct cursor *c)
{
    return c->end - c->pos;
}

// Records `what` at the current offset and moves to the end. Returns 0.
uint64_t cursor_fail(struct cursor *c, const char *what) __attribute__((cold));

// 1 to 8 bytes.
static inline uint64_t cursor_uint(struct cursor *c, size_t width)
{
    if (width > cursor_left(c))
        return cursor_fail(c, "cut short inside a number");
    const uint8_t *bytes = c->file + c->pos;
    uint64_t value = 0;
    // Unrolled for a constant width, each loop becomes one load.
    if (c->big_endian) {
#pragma GCC unroll 8
        for (size_t i = 0; i < width; i++)
            value = value << 8 | bytes[i];
    } else {
#pragma GCC unroll 8
        for (size_t i = 0; i < width; i++)
            value |= (uint64_t)bytes[i] << 8 * i;
    }
    c->pos += width;
    return value;
}

uint64_t cursor_long_uleb(struct cursor *c);

static inline uint64_t cursor_uleb(struct cursor *c)
{
    if (cursor_left(c) >= 2) {
        uint64_t first = c->file[c->pos], second = c->file[c->pos + 1];
        if ((first & second) < 0x80) {
            uint64_t more = first >> 7;
            c->pos += 1 + more;
            return (first & 0x7F) | (second << 7 & -more);
        }
    }
    return cursor_long_uleb(c);
}

static inline uint64_t cursor_peek_uleb(struct cursor c)
{
    return cursor_uleb(&c);
}

static inline void cursor_ulebs(struct cursor *c, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = cursor_uleb(c);
}

int64_t cursor_sleb(struct cursor *c);

// A ULEB128 that must be below `limit`: an index into a table, or a member of an enum.
static inline uint64_t cursor_below(struct cursor *c, uint64_t limit)
{
    uint64_t value = cursor_uleb(c);
    return value < limit ? value : cursor_fail(c, "an index or code is out of range");
}

static inline uint32_t cursor_uleb32(struct cursor *c)
{
    return (uint32_t)cursor_below(c, (uint64_t)UINT32_MAX + 1);
}

// A ULEB128 count of items that take at least `item_size` bytes each, checked against what is left.
size_t cursor_count(struct cursor *c, size_t item_size);

struct bytes cursor_bytes(struct cursor *c, uint64_t size);
struct bytes cursor_sized(struct cursor *c);  // a ULEB128 length, then the bytes
struct bytes cursor_string(struct cursor *c); // up to a NUL, which is skipped

// The next `size` bytes as a cursor of their own, with the same offsets; `c` moves past them.
struct cursor cursor_slice(struct cursor *c, uint64_t size);

void cursor_seek(struct cursor *c, uint64_t pos);

// True if nothing failed and nothing is left.
bool cursor_finish(struct cursor *c);
