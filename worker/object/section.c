#include "worker/object/section.h"

#include "proto/base/arena.h"

struct section section_in_image(const char *name, struct image *image, uint64_t start,
                                uint64_t size, bool big_endian)
{
    return (struct section){name, image->data + start, size, big_endian, image, start};
}

SIDE_PATH void section_extend(const struct section *section, struct cursor *c, uint64_t size)
{
    if (c->end == section->size || !cursor_ok(c))
        return;
    size = number_min(size, section->size - c->pos);
    if (section->image && !image_load(section->image, section->start + c->pos, size, c->err))
        return;
    uint64_t end = number_divide_up(section->start + c->pos + size, IMAGE_BLOCK) * IMAGE_BLOCK;
    c->end = number_max(c->end, number_min(end - section->start, section->size));
}

SIDE_PATH uint64_t section_load_word(const struct section *section, uint64_t offset, size_t size,
                                     struct error *err)
{
    struct cursor c = section_at(section, offset, size, err);
    uint64_t word = cursor_uint(&c, size);
    section_ok(section, err);
    return word;
}

struct bytes section_read_string(const struct section *section, struct cursor *c)
{
    for (size_t searched = 0; cursor_ok(c);) {
        size_t left = cursor_left(c);
        const char *start = left ? (const char *)c->file + c->pos : "";
        const char *nul = memchr(start + searched, 0, left - searched);
        if (nul) {
            c->pos += (size_t)(nul - start) + 1;
            return bytes_between(start, nul);
        }
        if (c->end == section->size)
            cursor_fail(c, "cut short inside a string");
        searched = left;
        section_extend(section, c, left + 1);
    }
    return BYTES("");
}

struct bytes section_string_at(const struct section *section, uint64_t offset, struct error *err)
{
    struct cursor c = section_at(section, offset, 1, err);
    struct bytes text = section_read_string(section, &c);
    section_ok(section, err);
    return text;
}

bool section_blame(const struct section *section, struct error *err)
{
    if (strncmp(err->what, "in ", 3) != 0)
        error_add_prefix(err, "in section %s", section->name);
    return false;
}

void error_add_prefix(struct error *err, const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *prefix = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    struct error longer = {0};
    error_record(&longer, err->place, err->position, "%s: %s", prefix, err->what);
    *err = longer;
    arena_free(&arena);
}
