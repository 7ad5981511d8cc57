#include "worker/object/macho.h"

#include "proto/base/cursor.h"

#define MAGIC_32 0xFEEDFACE
#define MAGIC_64 0xFEEDFACF
#define UNIVERSAL_MAGIC_32 0xCAFEBABE
#define UNIVERSAL_MAGIC_64 0xCAFEBABF

enum {
    FILE_TYPE_OBJECT = 1,
    COMMAND_SEGMENT_32 = 0x1,
    COMMAND_SEGMENT_64 = 0x19,
    COMMAND_HEADER_SIZE = 8,
    NAME_SIZE = 16,
    UNIVERSAL_HEADER_SIZE = 8,
    SLICE_HEADER_SIZE_32 = 20,
    SLICE_HEADER_SIZE_64 = 32,
    // A Java class file has the universal magic too, followed by a version of at least this.
    FIRST_JAVA_VERSION = 45,
};

static uint64_t word_at(struct bytes image, size_t offset, bool big_endian)
{
    struct error ignored = {0};
    struct cursor c = cursor_over(bytes_after(image, offset), &ignored);
    c.big_endian = big_endian;
    return cursor_uint(&c, 4);
}

static bool is_magic(uint64_t word)
{
    return word == MAGIC_32 || word == MAGIC_64;
}

bool macho_has_magic(struct bytes head)
{
    return is_magic(word_at(head, 0, false)) || is_magic(word_at(head, 0, true));
}

static struct bytes read_name(struct cursor *c)
{
    struct bytes name = cursor_bytes(c, NAME_SIZE);
    return (struct bytes){name.data, strnlen(name.data, name.size)};
}

static void read_section(struct macho *macho, struct bytes image, struct cursor *c, size_t width)
{
    struct macho_section section = {.name = read_name(c), .content = BYTES("")};
    section.segment = read_name(c);
    cursor_uint(c, width); // address
    uint64_t size = cursor_uint(c, width);
    uint64_t offset = cursor_uint(c, 4);
    cursor_bytes(c, 4 * 4 + 4 + width); // alignment, relocations and flags; reserved words
    // Zero-filled sections, and the code sections of a dSYM file, have no offset.
    if (offset && (offset > image.size || size > image.size - offset))
        fail_at(c->err, offset, "section %.*s runs past the end of the file",
                BYTES_FORMAT(section.name));
    else if (offset)
        section.content = (struct bytes){image.data + offset, size};
    array_push(&macho->sections, section);
}

static void read_segment(struct macho *macho, struct bytes image, struct cursor *c, size_t width)
{
    cursor_bytes(c, NAME_SIZE + 4 * width + 2 * 4); // name, extents, protections
    uint64_t count = cursor_uint(c, 4);
    cursor_uint(c, 4); // flags
    for (uint64_t i = 0; i < count && cursor_ok(c); i++)
        read_section(macho, image, c, width);
}

bool macho_open(struct macho *macho, struct bytes image, struct error *err)
{
    *macho = (struct macho){.big_endian = is_magic(word_at(image, 0, true))};
    if (!macho_has_magic(image))
        return fail_at(err, 0, "not a Mach-O file");
    struct cursor c = cursor_over(image, err);
    c.big_endian = macho->big_endian;
    bool wide = cursor_uint(&c, 4) == MAGIC_64;
    cursor_bytes(&c, 2 * 4); // processor
    macho->relocatable = cursor_uint(&c, 4) == FILE_TYPE_OBJECT;
    uint64_t count = cursor_uint(&c, 4);
    cursor_bytes(&c, wide ? 3 * 4 : 2 * 4); // size of the commands, flags, padding
    for (uint64_t i = 0; i < count && cursor_ok(&c); i++) {
        uint64_t type = cursor_uint(&c, 4);
        uint64_t size = cursor_uint(&c, 4);
        struct cursor command = cursor_slice(&c, size - COMMAND_HEADER_SIZE);
        if (type == COMMAND_SEGMENT_32 || type == COMMAND_SEGMENT_64)
            read_segment(macho, image, &command, type == COMMAND_SEGMENT_64 ? 8 : 4);
    }
    return cursor_ok(&c);
}

void macho_close(struct macho *macho)
{
    array_free(&macho->sections);
}

const struct macho_section *macho_find_section(const struct macho *macho, struct bytes segment,
                                               struct bytes name)
{
    for (size_t i = 0; i < macho->sections.count; i++) {
        const struct macho_section *section = &macho->sections.items[i];
        if (bytes_equal(section->segment, segment) && bytes_equal(section->name, name))
            return section;
    }
    return NULL;
}

size_t macho_slice_count(struct bytes head)
{
    uint64_t magic = word_at(head, 0, true), count = word_at(head, 4, true);
    bool universal = magic == UNIVERSAL_MAGIC_32 || magic == UNIVERSAL_MAGIC_64;
    return universal && count < FIRST_JAVA_VERSION ? count : 0;
}

bool macho_slice(struct bytes image, size_t index, struct bytes *slice, struct error *err)
{
    struct cursor c = cursor_over(image, err);
    c.big_endian = true;
    bool wide = cursor_uint(&c, 4) == UNIVERSAL_MAGIC_64;
    size_t header_size = wide ? SLICE_HEADER_SIZE_64 : SLICE_HEADER_SIZE_32;
    cursor_seek(&c, UNIVERSAL_HEADER_SIZE + index * header_size);
    cursor_bytes(&c, 2 * 4); // processor
    uint64_t offset = cursor_uint(&c, wide ? 8 : 4);
    uint64_t size = cursor_uint(&c, wide ? 8 : 4);
    cursor_seek(&c, offset);
    *slice = cursor_bytes(&c, size);
    return cursor_ok(&c);
}
