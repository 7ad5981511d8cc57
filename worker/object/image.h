// A file, or a member of one, that lies in memory at one address but is read only where it is used.
// Unlike a mapping it cannot raise a signal when the file shrinks.
#pragma once

#include "proto/base/bytes.h"
#include "proto/base/error.h"

enum { IMAGE_BLOCK = 32 * 1024 };

struct image {
    int fd;               // borrowed
    uint64_t start, size; // in the file
    uint8_t *data;        // a private copy, which relocation changes
    bool *loaded;         // for each block
};

void image_open(struct image *image, int fd, uint64_t start, uint64_t size);
void image_close(struct image *image);

static inline bool image_holds(const struct image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->size && size <= image->size - offset;
}

// Makes a range valid in `data`.
bool image_load(struct image *image, uint64_t offset, uint64_t size, struct error *err);

// Reads a range that is needed only once, without keeping it.
bool image_copy(const struct image *image, uint64_t offset, void *out, size_t size,
                struct error *err);

// Loads up to `size` bytes from the start. Empty if they cannot be read.
struct bytes image_head(struct image *image, uint64_t size, struct error *err);
