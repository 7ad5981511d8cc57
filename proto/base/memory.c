#include "proto/base/memory.h"

#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE (2 * MIB)
#define LARGE_BLOCK (256 * KIB)
#define MAPPED_BLOCK (32 * MIB)
#define MUCH_SPARE (128 * MIB)

enum { CPUS_PER_HEAP = 4 };

void memory_tune(void)
{
    mallopt(M_MMAP_THRESHOLD, MAPPED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, MUCH_SPARE);
    mallopt(M_TOP_PAD, 4 * HUGE_PAGE);
    mallopt(M_ARENA_MAX, (int)number_divide_up(parallel_cpu_count(), CPUS_PER_HEAP));
}

void memory_return_spare(void)
{
    if (mallinfo2().fordblks >= MUCH_SPARE)
        malloc_trim(0);
}

// The advice reaches past the block, to the part of the heap that comes next.
static void *on_huge_pages(void *block, size_t size)
{
    if (size >= LARGE_BLOCK) {
        size_t before = (uintptr_t)block % HUGE_PAGE;
        madvise((char *)block - before, before + size + 2 * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return block;
}

void *memory_checked(void *block)
{
    if (!block) {
        fputs("optmill: out of memory\n", stderr);
        _exit(2);
    }
    return block;
}

void *memory_alloc(size_t count, size_t size)
{
    // Such a block cannot reuse what the heap keeps free.
    if (number_multiply(count, size) >= MAPPED_BLOCK)
        memory_return_spare();
    return memory_resize(NULL, count, size);
}

void *memory_zeroed(size_t count, size_t size)
{
    void *block = memory_checked(calloc(count ? count : 1, size ? size : 1));
    return on_huge_pages(block, count * size);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    block = memory_checked(reallocarray(block, count ? count : 1, size ? size : 1));
    return on_huge_pages(block, count * size);
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_alloc(count, size);
    return count ? memcpy(copy, block, count * size) : copy;
}

char *memory_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(size < 0 ? NULL : text);
}
