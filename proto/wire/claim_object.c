#include "proto/base/array.h"
#include "proto/base/cursor.h"
#include "proto/base/number.h"
#include "proto/wire/claim.h"
#include "proto/wire/object_format.h"

#include <elf.h>

// A thin archive holds little but the names of its members' symbols.
enum { PART_SIZE = 4 << 20, THIN_PART_SIZE = 64 << 10, MOST_PARTS = 128 };

// A Java class file has the universal magic too, followed by a version of at least this.
enum { FIRST_JAVA_VERSION = 45 };

#define MAGIC(literal, format) {literal, sizeof(literal) - 1, format}

static const struct {
    const char *bytes;
    size_t size;
    enum object_format format;
} magics[] = {
    MAGIC(ELFMAG, FORMAT_ELF),
    MAGIC("\xCE\xFA\xED\xFE", FORMAT_MACHO),
    MAGIC("\xCF\xFA\xED\xFE", FORMAT_MACHO),
    MAGIC("\xFE\xED\xFA\xCE", FORMAT_MACHO),
    MAGIC("\xFE\xED\xFA\xCF", FORMAT_MACHO),
    MAGIC("\xCA\xFE\xBA\xBE\0\0\0", FORMAT_UNIVERSAL),
    MAGIC("\xCA\xFE\xBA\xBF\0\0\0", FORMAT_UNIVERSAL),
    MAGIC("!<arch>\n", FORMAT_ARCHIVE),
    MAGIC("!<thin>\n", FORMAT_THIN_ARCHIVE),
    MAGIC("BC\xC0\xDE", FORMAT_BITCODE),
    MAGIC("\xDE\xC0\x17\x0B", FORMAT_BITCODE),
    MAGIC("\0asm", FORMAT_WASM),
    MAGIC("MZ", FORMAT_COFF),           // a linked file
    MAGIC("\x64\x86", FORMAT_COFF),     // x86-64
    MAGIC("\x4C\x01", FORMAT_COFF),     // i386
    MAGIC("\x64\xAA", FORMAT_COFF),     // Arm64
    MAGIC("\x41\xA6", FORMAT_COFF),     // Arm64EC
    MAGIC("\xC4\x01", FORMAT_COFF),     // Arm
    MAGIC("\0\0\xFF\xFF", FORMAT_COFF), // a big object, or an import stub
};

enum object_format object_format_of(struct bytes head)
{
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        if (!bytes_starts_with(head, (struct bytes){magics[i].bytes, magics[i].size}))
            continue;
        bool java = magics[i].format == FORMAT_UNIVERSAL &&
                    (head.size < OBJECT_MAGIC_SIZE || (uint8_t)head.data[7] >= FIRST_JAVA_VERSION);
        return java ? FORMAT_UNKNOWN : magics[i].format;
    }
    return FORMAT_UNKNOWN;
}

static uint64_t elf_type(struct bytes head)
{
    struct error ignored = {0};
    struct cursor c = cursor_over(head, &ignored);
    cursor_seek(&c, EI_NIDENT);
    c.big_endian = cursor_ok(&c) && head.data[EI_DATA] == ELFDATA2MSB;
    return cursor_uint(&c, 2);
}

static bool has_suffix(struct bytes name, const char *const *suffixes)
{
    while (*suffixes && !bytes_ends_with(name, bytes_of(*suffixes)))
        suffixes++;
    return *suffixes;
}

// A linked file is shared by compile unit, and an archive by member.
static uint32_t count_parts(const struct candidate *candidate, enum object_format format)
{
    bool divisible = format == FORMAT_ARCHIVE || format == FORMAT_THIN_ARCHIVE ||
                     format == FORMAT_MACHO ||
                     (format == FORMAT_ELF && elf_type(candidate->head) != ET_REL);
    if (!divisible || candidate->compressed)
        return 1;
    uint64_t size = format == FORMAT_THIN_ARCHIVE ? THIN_PART_SIZE : PART_SIZE;
    return (uint32_t)number_min(number_divide_up(candidate->size, size), MOST_PARTS);
}

struct claim claim_object(const struct candidate *candidate)
{
    static const char *const split[] = {".dwo", ".dwp", NULL};
    static const char *const windows[] = {".o", ".obj", ".exe", ".dll", ".lib", NULL};
    enum object_format format = object_format_of(candidate->head);
    struct claim claim = {.strength = CLAIM_NONE, .kind = INPUT_OBJECT};
    if (format == FORMAT_UNKNOWN) {
        if (bytes_ends_with(candidate->name, BYTES(".o")))
            claim.strength = CLAIM_BY_NAME;
    } else if (has_suffix(candidate->name, split) ||
               (format == FORMAT_COFF && !has_suffix(candidate->name, windows)) ||
               (format == FORMAT_ELF && elf_type(candidate->head) == ET_CORE)) {
        // Split DWARF is read through the file that refers to it.
        if (candidate->named)
            claim.strength = CLAIM_POSSIBLE;
    } else {
        claim.strength = CLAIM_BY_CONTENT;
        claim.parts = count_parts(candidate, format);
        claim.linked = format == FORMAT_ELF && elf_type(candidate->head) != ET_REL;
    }
    return claim;
}
