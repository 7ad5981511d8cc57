#include "proto/base/buffer.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    uint64_t wanted = number_max(number_add(buffer->size + 64, extra), buffer->capacity * 2);
    buffer->capacity = number_min(wanted, PTRDIFF_MAX);
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_add_sleb(struct buffer *buffer, int64_t value)
{
    for (; value < -64 || value > 63; value >>= 7)
        buffer_add_byte(buffer, (uint8_t)(value | 0x80));
    buffer_add_byte(buffer, (uint8_t)(value & 0x7F));
}

void buffer_add_little_endian(struct buffer *buffer, uint64_t value, size_t width)
{
    char *out = buffer_reserve(buffer, width);
    for (size_t i = 0; i < width; i++, value >>= 8)
        out[i] = (char)value;
    buffer->size += width;
}

void buffer_add_decimal(struct buffer *buffer, uint64_t value)
{
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    char *out = buffer_reserve(buffer, digits);
    for (size_t i = digits; i--; value /= 10)
        out[i] = (char)('0' + value % 10);
    buffer->size += digits;
}

void buffer_add_repeated(struct buffer *buffer, char byte, size_t count)
{
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->size += count;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (size < 0)
            return;
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

void buffer_consume(struct buffer *buffer, size_t count)
{
    buffer->size -= count;
    if (count && buffer->size)
        memmove(buffer->data, buffer->data + count, buffer->size);
}
