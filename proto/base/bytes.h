// A borrowed run of bytes, with no terminator.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const char *data;
    size_t size;
};

#define BYTES(literal) ((struct bytes){"" literal, sizeof(literal) - 1})

// The two arguments that "%.*s" takes.
#define BYTES_FORMAT(bytes) (int)(bytes).size, (bytes).size ? (bytes).data : ""

static inline struct bytes bytes_of(const char *text)
{
    return (struct bytes){text, strlen(text)};
}

static inline struct bytes bytes_between(const char *start, const char *end)
{
    return (struct bytes){start, (size_t)(end - start)};
}

// What follows the first `count` bytes; empty if there are no more.
static inline struct bytes bytes_after(struct bytes text, size_t count)
{
    return count < text.size ? (struct bytes){text.data + count, text.size - count} : BYTES("");
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_starts_with(struct bytes text, struct bytes prefix)
{
    return text.size >= prefix.size && bytes_equal((struct bytes){text.data, prefix.size}, prefix);
}

static inline bool bytes_ends_with(struct bytes text, struct bytes suffix)
{
    return text.size >= suffix.size &&
           bytes_equal(bytes_after(text, text.size - suffix.size), suffix);
}

// Bytewise order, a prefix first.
int bytes_compare(struct bytes a, struct bytes b);

// The first occurrence, or NULL.
const char *bytes_find(struct bytes text, struct bytes wanted);

// Without leading and trailing ASCII white space.
struct bytes bytes_trim(struct bytes text);

// Without a leading UTF-8 byte-order mark.
struct bytes bytes_skip_bom(struct bytes text);

// Moves the next line, less its LF or CRLF, from `rest` to `line`. False when `rest` is empty.
bool bytes_next_line(struct bytes *rest, struct bytes *line);

// False unless `text` is one or more decimal digits whose value fits.
bool bytes_to_uint(struct bytes text, uint64_t *value);

// The same for a number of bytes above 0, which may end in K, M, G or T.
bool bytes_to_size(struct bytes text, uint64_t *size);
