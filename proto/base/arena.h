// Many allocations, one release. Zero-initialise it. One thread at a time.
#pragma once

#include "proto/base/bytes.h"

#include <stdarg.h>

struct arena {
    struct arena_block *newest;
    char *next;
    size_t left;
};

// Uninitialised. `alignment` is a power of two, at most that of max_align_t.
void *arena_alloc_aligned(struct arena *arena, size_t size, size_t alignment)
    __attribute__((returns_nonnull));

// Zeroed, and aligned for any type.
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

// The copy is followed by a NUL, so its data is also a C string.
struct bytes arena_copy(struct arena *arena, struct bytes text);

char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

// Leaves the arena empty and usable.
// An arena that uses up `space` before it turns to the heap, whose lock all threads share.
static inline struct arena arena_starting_in(char *space, size_t size)
{
    return (struct arena){.next = space, .left = size};
}

void arena_free(struct arena *arena);
