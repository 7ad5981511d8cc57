// Heap allocation that never returns NULL: running out of memory ends the process with status 2.
// A worker that ends this way is replaced, and its input reported, like any other that dies.
#pragma once

#include <stddef.h>

// How many items ahead a loop asks for those that lie scattered.
enum { PREFETCH_DISTANCE = 16 };

// Call once, first. Freed memory is then kept for reuse, in few heaps that huge pages can back:
// page faults would otherwise take a tenth of a run.
void memory_tune(void);

// Gives freed memory back to the system, if there is much of it.
void memory_return_spare(void);

// Release all of these with free().
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_printf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// For the result of a library's allocator: returns `block`, or ends the process if it is NULL.
void *memory_checked(void *block) __attribute__((returns_nonnull));
