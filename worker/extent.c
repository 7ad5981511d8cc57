#include "worker/extent.h"

#include "proto/base/file.h"
#include "proto/base/number.h"
#include "worker/readers.h"

enum { OVERHANG = 32 * 1024 };

struct extent extent_of(const struct input *input)
{
    if (!reader_for(input->kind)->holds_record_start)
        return (struct extent){0, input->size};
    // The byte before tells whether the part begins at the start of a line.
    uint64_t start = input_part_start(input, input->part);
    uint64_t end = number_add(input_part_start(input, input->part + 1), OVERHANG);
    return (struct extent){start ? start - 1 : 0, number_min(end, input->size)};
}

bool extent_grow(struct extent *extent, const struct input *input, int fd)
{
    char last[OVERHANG];
    if (extent->end == input->size ||
        (file_read_at(fd, extent->end - OVERHANG, last, OVERHANG, &(struct error){0}) &&
         reader_for(input->kind)->holds_record_start((struct bytes){last, OVERHANG})))
        return false;
    extent->end = number_min(extent->end + OVERHANG, input->size);
    return true;
}
