#include "coordinator/build/machine_code.h"

#include "proto/base/cursor.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <elf.h>

static void add_sections(struct bytes file, struct machine_code *code)
{
    if (file.size < sizeof(Elf64_Ehdr) || !bytes_starts_with(file, BYTES(ELFMAG)))
        return;
    struct error ignored = {0};
    struct cursor c = cursor_over(file, &ignored);
    size_t word = file.data[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    c.big_endian = file.data[EI_DATA] == ELFDATA2MSB;
    cursor_seek(&c, word == 8 ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));
    uint64_t table = cursor_uint(&c, word);
    cursor_seek(&c,
                word == 8 ? offsetof(Elf64_Ehdr, e_shentsize) : offsetof(Elf32_Ehdr, e_shentsize));
    uint64_t entry_size = cursor_uint(&c, 2), count = cursor_uint(&c, 2);
    for (uint64_t i = 0; i < count && cursor_ok(&c); i++) {
        cursor_seek(&c, table + i * entry_size + 8); // past its name and type
        uint64_t flags = cursor_uint(&c, word);
        cursor_uint(&c, word); // its address
        uint64_t offset = cursor_uint(&c, word), size = cursor_uint(&c, word);
        if (flags & SHF_EXECINSTR) {
            cursor_seek(&c, offset);
            code->hash += hash_bytes(cursor_bytes(&c, size));
            code->size += size;
        }
    }
}

struct machine_code machine_code_of(const struct steps *steps)
{
    struct machine_code codes[2] = {0}; // by whether the step links
    struct buffer content = {0};
    for (uint32_t i = 0; i < steps->notes.count; i++, content.size = 0) {
        const struct step_note *note = &steps->notes.items[i];
        char *path = memory_printf("%s/%s", interner_get(&steps->folders, i).data,
                                   path_name(bytes_of(note->output)).data);
        if (file_load(path, 16 * GIB, &content, &(struct error){0}))
            add_sections(buffer_bytes(&content), &codes[note->links]);
        free(path);
    }
    buffer_free(&content);
    return codes[codes[true].size > 0];
}
