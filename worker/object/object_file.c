#include "worker/object/object_file.h"

#include "proto/wire/object_format.h"

#include <unistd.h>

bool object_file_open(struct object_file *file, const char *path, int fd, uint64_t start,
                      uint64_t size, struct error *err)
{
    *file = (struct object_file){.path = path};
    image_open(&file->image, fd, start, size);
    enum object_format format = object_format_of(image_head(&file->image, OBJECT_MAGIC_SIZE, err));
    if (format != FORMAT_ELF && format != FORMAT_MACHO)
        return fail_at(err, 0, "neither an ELF nor a Mach-O file");
    file->is_macho = format == FORMAT_MACHO;
    bool ok = file->is_macho ? macho_open(&file->macho, &file->image, err)
                             : elf_open(&file->elf, &file->image, err);
    file->relocatable = file->macho.relocatable || file->elf.relocatable;
    return ok;
}

void object_file_close(struct object_file *file)
{
    macho_close(&file->macho);
    elf_close(&file->elf);
    image_close(&file->image);
    if (file->owns_fd)
        close(file->image.fd);
    *file = (struct object_file){0};
}

bool object_file_has(const struct object_file *file, const char *name)
{
    struct error ignored = {0};
    struct section section;
    if (file->is_macho)
        return !macho_section(&file->macho, name, &section, &ignored) || section.size;
    uint32_t index = elf_find_section(&file->elf, bytes_of(name));
    return index && file->elf.sections.items[index].size;
}

bool object_file_section(struct object_file *file, const char *name, enum section_layout layout,
                         struct section *out, struct error *err)
{
    if (file->is_macho)
        return macho_section(&file->macho, name, out, err);
    *out = (struct section){.name = name, .big_endian = file->elf.big_endian};
    uint32_t index = elf_find_section(&file->elf, bytes_of(name));
    return !index || elf_relocated_section(&file->elf, index, name, layout, out, err);
}

struct bytes object_file_id(struct object_file *file)
{
    return file->is_macho ? file->macho.uuid : elf_build_id(&file->elf);
}
