#include "worker/object/image.h"

#include "proto/base/file.h"
#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <stdlib.h>
#include <sys/mman.h>

// The heap reuses the last input's pages. A larger image only reserves addresses, since it may well
// exceed the machine's memory.
static bool fits_heap(const struct image *image)
{
    return image->size <= 64 * MIB;
}

void image_open(struct image *image, int fd, uint64_t start, uint64_t size)
{
    *image = (struct image){.fd = fd, .start = start, .size = size};
    void *data = fits_heap(image) ? memory_alloc(size, 1)
                                  : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    image->data = memory_checked(data == MAP_FAILED ? NULL : data);
    image->loaded = memory_zeroed(size / IMAGE_BLOCK + 1, sizeof *image->loaded);
}

void image_close(struct image *image)
{
    if (fits_heap(image))
        free(image->data);
    else
        munmap(image->data, image->size);
    free(image->loaded);
}

bool image_copy(const struct image *image, uint64_t offset, void *out, size_t size,
                struct error *err)
{
    if (!image_holds(image, offset, size))
        return fail_at(err, offset, "the file is cut short");
    return file_read_at(image->fd, image->start + offset, out, size, err);
}

bool image_load(struct image *image, uint64_t offset, uint64_t size, struct error *err)
{
    if (!image_holds(image, offset, size))
        return fail_at(err, offset, "the file is cut short");
    uint64_t end = number_divide_up(offset + size, IMAGE_BLOCK);
    for (uint64_t first = offset / IMAGE_BLOCK; first < end; first++) {
        uint64_t after = first;
        while (after < end && !image->loaded[after])
            after++;
        if (after == first)
            continue;
        uint64_t from = first * IMAGE_BLOCK, to = number_min(after * IMAGE_BLOCK, image->size);
        if (!image_copy(image, from, image->data + from, to - from, err))
            return false;
        memset(image->loaded + first, true, after - first);
        first = after;
    }
    return true;
}

struct bytes image_head(struct image *image, uint64_t size, struct error *err)
{
    size = number_min(size, image->size);
    return image_load(image, 0, size, err) ? (struct bytes){(char *)image->data, size} : BYTES("");
}
