// Growing output, for text and for our binary encodings. Zero-initialise it; set size to 0 to
// reuse.
#pragma once

#include "proto/base/bytes.h"

struct buffer {
    char *data;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_free(struct buffer *buffer);

// Where the next `extra` bytes go. The caller adds what it wrote to size.
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return buffer->data ? (struct bytes){buffer->data, buffer->size} : BYTES("");
}

// The content as a C string, valid until the next change.
static inline char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

static inline void buffer_add(struct buffer *buffer, struct bytes bytes)
{
    if (bytes.size)
        memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, bytes_of(text));
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    *buffer_reserve(buffer, 1) = (char)byte;
    buffer->size++;
}

static inline void buffer_add_uleb(struct buffer *buffer, uint64_t value)
{
    char *out = buffer_reserve(buffer, 10);
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    buffer->size = (size_t)(out - buffer->data);
}

// A ULEB128 length, then the bytes: what cursor_sized reads.
static inline void buffer_add_sized(struct buffer *buffer, struct bytes bytes)
{
    buffer_add_uleb(buffer, bytes.size);
    buffer_add(buffer, bytes);
}

static inline void buffer_add_ulebs(struct buffer *buffer, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_uleb(buffer, values[i]);
}

void buffer_add_sleb(struct buffer *buffer, int64_t value);
void buffer_add_little_endian(struct buffer *buffer, uint64_t value, size_t width);
void buffer_add_decimal(struct buffer *buffer, uint64_t value);
void buffer_add_repeated(struct buffer *buffer, char byte, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Drops the first `count` bytes.
void buffer_consume(struct buffer *buffer, size_t count);
