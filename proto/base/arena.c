#include "proto/base/arena.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

// Blocks double, so that a small arena stays small and a large one takes few.
enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 256 * 1024 };

// AddressSanitizer sees an overrun only at the end of a block.
#ifdef __SANITIZE_ADDRESS__
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

struct arena_block {
    struct arena_block *older;
    size_t usual_size;
    alignas(max_align_t) char space[];
};

static void *alloc_in_new_block(struct arena *arena, size_t size)
{
    size_t usual =
        arena->newest ? number_min(arena->newest->usual_size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
    bool alone = !SHARES_BLOCKS || size > usual / 4;
    struct arena_block *block = memory_alloc(1, number_add(sizeof *block, alone ? size : usual));
    block->older = arena->newest;
    block->usual_size = usual;
    arena->newest = block;
    if (!alone) {
        arena->next = block->space + size;
        arena->left = usual - size;
    }
    return block->space;
}

void *arena_alloc_aligned(struct arena *arena, size_t size, size_t alignment)
{
    size_t padding = -(uintptr_t)arena->next & (alignment - 1);
    if (padding >= arena->left || size > arena->left - padding)
        return alloc_in_new_block(arena, size);
    char *start = arena->next + padding;
    arena->next = start + size;
    arena->left -= padding + size;
    return start;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t total = number_multiply(count, size);
    return memset(arena_alloc_aligned(arena, total, alignof(max_align_t)), 0, total);
}

struct bytes arena_copy(struct arena *arena, struct bytes text)
{
    char *copy = arena_alloc_aligned(arena, text.size + 1, 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (struct bytes){copy, text.size};
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc_aligned(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    *arena = (struct arena){0};
}
