#include "worker/object/elf_file.h"

#include "proto/base/compression.h"

#include <inttypes.h>

enum { SECTION_TYPE_CREL = 0x40000014, COMPRESSED_WITH_ZSTD = 2, FIRST_BASE = 0x1000 };

// libelf reads the section table as it opens the image, and takes a cut one for an empty one.
static bool load_section_table(struct elf_file *elf, struct error *err)
{
    struct bytes head = image_head(elf->image, sizeof(Elf64_Ehdr), err);
    elf->wide = head.size > EI_DATA && head.data[EI_CLASS] == ELFCLASS64;
    elf->big_endian = head.size > EI_DATA && head.data[EI_DATA] == ELFDATA2MSB;
    if (head.size < (elf->wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr)))
        return fail_at(err, head.size, "cut short inside the ELF header");
    struct cursor c = cursor_over(head, err);
    c.big_endian = elf->big_endian;
    c.pos = elf->wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff);
    uint64_t offset = cursor_uint(&c, elf->wide ? 8 : 4);
    c.pos = elf->wide ? offsetof(Elf64_Ehdr, e_shnum) : offsetof(Elf32_Ehdr, e_shnum);
    uint64_t size = cursor_uint(&c, 2) * (elf->wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
    if (!image_holds(elf->image, offset, number_max(size, 1)))
        return fail_at(err, offset, "the section table runs past the end of the file");
    // A count too large for the header stands in the table itself.
    return image_load(elf->image, offset, size || !offset ? size : elf->image->size - offset, err);
}

static bool read_section_table(struct elf_file *elf, size_t count, struct error *err)
{
    elf->sections.items = memory_zeroed(count, sizeof *elf->sections.items);
    elf->sections.count = elf->sections.capacity = count;
    uint64_t next_base = FIRST_BASE;
    for (uint32_t i = 1; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(elf->handle, i), &header))
            return fail_with(err, "the section table is damaged: %s", elf_errmsg(-1));
        struct elf_section *section = &elf->sections.items[i];
        section->offset = header.sh_offset;
        section->size = header.sh_size;
        section->flags = header.sh_flags;
        section->address = header.sh_addr;
        section->name = header.sh_name;
        section->type = header.sh_type;
        section->link = header.sh_link;
        if (section->type == SHT_SYMTAB)
            elf->symbol_table = i;
        if (!elf->relocatable)
            continue;
        if (section->flags & SHF_ALLOC) {
            section->base = next_base;
            next_base += section->size + 1; // so that its end is not the next one's start
        }
        bool relocates = section->type == SHT_RELA || section->type == SHT_REL ||
                         section->type == SECTION_TYPE_CREL;
        if (relocates && header.sh_info < count)
            elf->sections.items[header.sh_info].relocations = i;
    }
    return true;
}

struct bytes elf_section_name(const struct elf_file *elf, uint32_t index, size_t limit,
                              struct error *err)
{
    struct cursor c = section_at(&elf->section_names, elf->sections.items[index].name, limit, err);
    if (!section_ok(&elf->section_names, err) || !c.file)
        return BYTES("");
    const char *name = (const char *)c.file + c.pos;
    return (struct bytes){name, strnlen(name, number_min(cursor_left(&c), limit))};
}

static bool list_named_sections(struct elf_file *elf, struct error *err)
{
    for (uint32_t i = 1; i < elf->sections.count; i++) {
        const struct elf_section *section = &elf->sections.items[i];
        bool data = section->type == SHT_PROGBITS || section->type == SHT_MIPS_DWARF;
        if (section->type != SHT_NOTE && (!data || section->flags & SHF_ALLOC))
            continue;
        // Any name that we look for is short.
        array_push(&elf->named, (struct elf_named_section){elf_section_name(elf, i, 32, err), i});
    }
    return !error_is_set(err);
}

bool elf_open(struct elf_file *elf, struct image *image, struct error *err)
{
    *elf = (struct elf_file){.image = image};
    if (!load_section_table(elf, err))
        return false;
    elf_version(EV_CURRENT);
    elf->handle = elf_memory((char *)image->data, image->size);
    GElf_Ehdr header;
    size_t count, names;
    if (!gelf_getehdr(elf->handle, &header) || elf_getshdrnum(elf->handle, &count) != 0)
        return fail_at(err, 0, "the ELF header is damaged");
    elf->relocatable = header.e_type == ET_REL;
    elf->machine = header.e_machine;
    if (!header.e_shoff)
        return true;
    if (!count || elf_getshdrstrndx(elf->handle, &names) != 0)
        return fail_at(err, header.e_shoff, "the section table is damaged");
    return read_section_table(elf, count, err) &&
           elf_stored_section(elf, (uint32_t)names, ".shstrtab", &elf->section_names, err) &&
           list_named_sections(elf, err);
}

void elf_close(struct elf_file *elf)
{
    elf_end(elf->handle);
    array_free(&elf->sections);
    array_free(&elf->named);
    for (size_t i = 0; i < elf->unpacked.count; i++)
        free(elf->unpacked.items[i]);
    array_free(&elf->unpacked);
}

uint32_t elf_find_section(const struct elf_file *elf, struct bytes name)
{
    for (size_t i = elf->named.count; i--;) {
        struct elf_named_section named = elf->named.items[i];
        bool same = bytes_starts_with(named.name, BYTES(".zdebug_"))
                        ? bytes_equal(bytes_after(named.name, 2), bytes_after(name, 1))
                        : bytes_equal(named.name, name);
        if (same && !(elf->sections.items[named.index].flags & SHF_GROUP))
            return named.index;
    }
    return 0;
}

bool elf_stored_section(struct elf_file *elf, uint32_t index, const char *name, struct section *out,
                        struct error *err)
{
    if (index >= elf->sections.count)
        return fail_with(err, "section %s is not in the section table", name);
    const struct elf_section *section = &elf->sections.items[index];
    if (!image_holds(elf->image, section->offset, section->size))
        return fail_at(err, section->offset, "section %s runs past the end of the file", name);
    *out = section_in_image(name, elf->image, section->offset, section->size, elf->big_endian);
    return true;
}

bool elf_is_compressed(const struct elf_file *elf, uint32_t index)
{
    struct error ignored = {0};
    return index && (elf->sections.items[index].flags & SHF_COMPRESSED ||
                     bytes_equal(elf_section_name(elf, index, 8, &ignored), BYTES(".zdebug_")));
}

static bool unpack(struct elf_file *elf, struct section *section, bool zdebug, struct error *err)
{
    struct cursor c = section_at(section, 0, section->size, err);
    uint64_t format = ELFCOMPRESS_ZLIB, size;
    if (zdebug) {
        c.big_endian = true;
        cursor_bytes(&c, strlen("ZLIB"));
        size = cursor_uint(&c, 8);
    } else {
        format = cursor_uint(&c, 4);
        cursor_bytes(&c, elf->wide ? 4 : 0);
        size = cursor_uint(&c, elf->wide ? 8 : 4);
        cursor_bytes(&c, elf->wide ? 8 : 4); // alignment
    }
    if (format != ELFCOMPRESS_ZLIB && format != COMPRESSED_WITH_ZSTD)
        return fail_in(section, err, 0, "unknown kind of compression %" PRIu64, format);
    if (size > SECTION_UNPACKED_LIMIT)
        return fail_in(section, err, 0, "it unpacks to more than the limit of %" PRIu64 " GiB",
                       SECTION_UNPACKED_LIMIT / GIB);
    struct buffer plain = {0};
    if (cursor_ok(&c) &&
        decompress(format == ELFCOMPRESS_ZLIB ? COMPRESSION_ZLIB : COMPRESSION_ZSTD,
                   cursor_bytes(&c, cursor_left(&c)), size, &plain, err) &&
        plain.size != size)
        fail_at(err, 0, "it unpacks to fewer bytes than its header says");
    array_push(&elf->unpacked, plain.data);
    *section = (struct section){.name = section->name,
                                .data = (uint8_t *)plain.data,
                                .size = plain.size,
                                .big_endian = elf->big_endian};
    return section_ok(section, err);
}

bool elf_unpacked_section(struct elf_file *elf, uint32_t index, const char *name,
                          struct section *out, struct error *err)
{
    if (!elf_stored_section(elf, index, name, out, err))
        return false;
    return !elf_is_compressed(elf, index) ||
           unpack(elf, out, !(elf->sections.items[index].flags & SHF_COMPRESSED), err);
}

static uint32_t find_type(const struct elf_file *elf, uint32_t type)
{
    for (size_t i = elf->sections.count; i-- > 1;)
        if (elf->sections.items[i].type == type)
            return (uint32_t)i;
    return 0;
}

static Elf_Data *load_table(struct elf_file *elf, uint32_t index, const char *name,
                            struct error *err)
{
    struct section stored;
    if (!elf_stored_section(elf, index, name, &stored, err) ||
        !image_load(elf->image, stored.start, stored.size, err))
        return NULL;
    Elf_Data *data = elf_getdata(elf_getscn(elf->handle, index), NULL);
    if (!data)
        fail_in(&stored, err, 0, "%s", elf_errmsg(-1));
    return data;
}

bool elf_load_symbols(struct elf_file *elf, struct error *err)
{
    if (elf->symbol_count)
        return true;
    uint32_t index = elf->symbol_table ? elf->symbol_table : find_type(elf, SHT_DYNSYM);
    if (!index)
        return true;
    // Only a file with more sections than a symbol's field can name has this table.
    uint32_t extended = elf->sections.count >= SHN_LORESERVE ? find_type(elf, SHT_SYMTAB_SHNDX) : 0;
    if (extended && !(elf->symbol_sections = load_table(elf, extended, ".symtab_shndx", err)))
        return false;
    elf->symbols = load_table(elf, index, elf->symbol_table ? ".symtab" : ".dynsym", err);
    if (!elf->symbols || !elf_stored_section(elf, elf->sections.items[index].link, ".strtab",
                                             &elf->symbol_names, err))
        return false;
    elf->symbol_count = number_min(
        elf->symbols->d_size / (elf->wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)), INT32_MAX);
    return true;
}

bool elf_symbol_at(const struct elf_file *elf, uint64_t index, struct elf_symbol *symbol)
{
    GElf_Sym stored;
    Elf32_Word section = 0;
    if (index >= elf->symbol_count ||
        !gelf_getsymshndx(elf->symbols, elf->symbol_sections, (int)index, &stored, &section))
        return false;
    if (stored.st_shndx != SHN_XINDEX)
        section = stored.st_shndx < SHN_LORESERVE ? stored.st_shndx : 0;
    unsigned type = GELF_ST_TYPE(stored.st_info);
    *symbol = (struct elf_symbol){.value = stored.st_value,
                                  .size = stored.st_size,
                                  .name = stored.st_name,
                                  .section = section < elf->sections.count ? section : 0,
                                  .is_function = type == STT_FUNC || type == STT_GNU_IFUNC};
    return true;
}

bool elf_read_code_segments(struct elf_file *elf, struct elf_segments *segments, struct error *err)
{
    enum { MOST_SEGMENTS = 256 };
    GElf_Ehdr header;
    if (!gelf_getehdr(elf->handle, &header) || header.e_phnum > MOST_SEGMENTS)
        return fail_at(err, 0, "it has more than the limit of %d segments", MOST_SEGMENTS);
    size_t size = elf->wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr), word = elf->wide ? 8 : 4;
    for (size_t i = 0; i < header.e_phnum; i++) {
        uint8_t stored[sizeof(Elf64_Phdr)];
        if (!image_copy(elf->image, header.e_phoff + i * size, stored, size, err))
            return false;
        struct cursor c = {stored, 0, size, elf->big_endian, err};
        uint64_t type = cursor_uint(&c, 4), flags = elf->wide ? cursor_uint(&c, 4) : 0;
        struct elf_segment segment = {.offset = cursor_uint(&c, word)};
        segment.address = cursor_uint(&c, word);
        cursor_uint(&c, word); // the physical address
        segment.size = cursor_uint(&c, word);
        cursor_uint(&c, word); // the size in memory
        flags = elf->wide ? flags : cursor_uint(&c, 4);
        if (type == PT_LOAD && flags & PF_X && segment.size)
            array_push(segments, segment);
    }
    return true;
}

struct bytes elf_build_id(struct elf_file *elf)
{
    struct error ignored = {0};
    struct section note;
    uint32_t index = elf_find_section(elf, BYTES(".note.gnu.build-id"));
    if (!index || !elf_stored_section(elf, index, "", &note, &ignored))
        return BYTES("");
    struct cursor c = section_at(&note, 0, 256, &ignored);
    c.end = number_min(c.end, 256);
    uint64_t owner_size = cursor_uint(&c, 4), size = cursor_uint(&c, 4);
    cursor_bytes(&c, 4 + number_divide_up(owner_size, 4) * 4); // type and owner
    return cursor_bytes(&c, size);
}
