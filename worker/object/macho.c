#include "worker/object/macho.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FILE_TYPE_OBJECT = 1,
    COMMAND_SEGMENT_32 = 0x1,
    COMMAND_SEGMENT_64 = 0x19,
    COMMAND_UUID = 0x1B,
    COMMAND_HEADER_SIZE = 8,
    HEADER_SIZE = 32,
    NAME_SIZE = 16,
    UUID_SIZE = 16,
    // The low bit of a magic number tells the 64-bit layout from the 32-bit one.
    MAGIC_WIDE = 1,
    UNIVERSAL_HEADER_SIZE = 8,
    SLICE_HEADER_SIZE_32 = 20,
    SLICE_HEADER_SIZE_64 = 32,
};

static struct bytes read_name(struct cursor *c)
{
    struct bytes name = cursor_bytes(c, NAME_SIZE);
    return (struct bytes){name.data, strnlen(name.data, name.size)};
}

static void read_section(struct macho *macho, struct cursor *c, size_t width)
{
    struct macho_section section = {.name = read_name(c)};
    struct bytes segment = read_name(c);
    cursor_uint(c, width); // address
    section.size = cursor_uint(c, width);
    section.offset = cursor_uint(c, 4);
    cursor_bytes(c, 4 * 4 + 4 + width); // alignment, relocations and flags; reserved words
    if (bytes_equal(segment, BYTES("__DWARF")) || bytes_equal(segment, BYTES("__LLVM")))
        array_push(&macho->sections, section);
}

static void read_segment(struct macho *macho, struct cursor *c, size_t width)
{
    cursor_bytes(c, NAME_SIZE + 4 * width + 2 * 4); // name, extents, protections
    uint64_t count = cursor_uint(c, 4);
    cursor_uint(c, 4); // flags
    for (uint64_t i = 0; i < count && cursor_ok(c); i++)
        read_section(macho, c, width);
}

bool macho_open(struct macho *macho, struct image *image, struct error *err)
{
    struct bytes head = image_head(image, HEADER_SIZE, err);
    *macho = (struct macho){.image = image, .big_endian = bytes_starts_with(head, BYTES("\xFE"))};
    struct cursor c = cursor_over(head, err);
    c.big_endian = macho->big_endian;
    bool wide = cursor_uint(&c, 4) & MAGIC_WIDE;
    macho->processor = cursor_uint(&c, 4);
    cursor_uint(&c, 4); // its variant
    macho->relocatable = cursor_uint(&c, 4) == FILE_TYPE_OBJECT;
    uint64_t count = cursor_uint(&c, 4), commands_size = cursor_uint(&c, 4);
    cursor_bytes(&c, wide ? 2 * 4 : 4); // flags, padding
    if (!cursor_ok(&c) || !image_load(image, c.pos, commands_size, err))
        return false;
    c.end = c.pos + commands_size;
    for (uint64_t i = 0; i < count && cursor_ok(&c); i++) {
        uint64_t type = cursor_uint(&c, 4);
        uint64_t size = cursor_uint(&c, 4);
        struct cursor command = cursor_slice(&c, size - COMMAND_HEADER_SIZE);
        if (type == COMMAND_SEGMENT_32 || type == COMMAND_SEGMENT_64)
            read_segment(macho, &command, type == COMMAND_SEGMENT_64 ? 8 : 4);
        else if (type == COMMAND_UUID)
            macho->uuid = cursor_bytes(&command, UUID_SIZE);
    }
    return cursor_ok(&c);
}

void macho_close(struct macho *macho)
{
    array_free(&macho->sections);
}

bool macho_section(const struct macho *macho, const char *name, struct section *out,
                   struct error *err)
{
    char own_name[NAME_SIZE + 1] = "__";
    strncpy(own_name + 2, name + 1, NAME_SIZE - 2);
    *out = (struct section){.name = name, .big_endian = macho->big_endian};
    for (size_t i = 0; i < macho->sections.count; i++) {
        const struct macho_section *section = &macho->sections.items[i];
        if (!bytes_equal(section->name, bytes_of(own_name)))
            continue;
        if (!image_holds(macho->image, section->offset, section->size))
            return fail_at(err, section->offset, "section %s runs past the end of the file",
                           own_name);
        *out =
            section_in_image(name, macho->image, section->offset, section->size, macho->big_endian);
    }
    return true;
}

static void name_processor(struct macho_slice *slice, uint64_t type, uint64_t subtype)
{
    static const struct {
        uint32_t type, subtype;
        char name[sizeof slice->processor];
    } known[] = {{0x0100000C, 0, "arm64"},   {0x0100000C, 2, "arm64e"}, {0x01000007, 3, "x86_64"},
                 {0x01000007, 8, "x86_64h"}, {0x00000007, 3, "i386"},   {0x0000000C, 9, "armv7"}};
    subtype &= 0xFFFFFF; // the rest are capabilities
    snprintf(slice->processor, sizeof slice->processor, "%" PRIx32 ".%" PRIx32, (uint32_t)type,
             (uint32_t)subtype);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].type == type && known[i].subtype == subtype)
            memcpy(slice->processor, known[i].name, sizeof slice->processor);
}

bool macho_slice_at(struct image *universal, size_t index, struct macho_slice *slice,
                    struct error *err)
{
    uint64_t most = UNIVERSAL_HEADER_SIZE + (index + 1) * SLICE_HEADER_SIZE_64;
    struct cursor c = cursor_over(image_head(universal, most, err), err);
    c.big_endian = true;
    bool wide = cursor_uint(&c, 4) & MAGIC_WIDE;
    if (index >= cursor_uint(&c, 4))
        return false;
    cursor_bytes(&c, index * (wide ? SLICE_HEADER_SIZE_64 : SLICE_HEADER_SIZE_32));
    uint64_t type = cursor_uint(&c, 4);
    name_processor(slice, type, cursor_uint(&c, 4));
    slice->start = cursor_uint(&c, wide ? 8 : 4);
    slice->size = cursor_uint(&c, wide ? 8 : 4);
    if (!image_holds(universal, slice->start, slice->size))
        return fail_at(err, slice->start, "a slice runs past the end of the file");
    return cursor_ok(&c);
}
