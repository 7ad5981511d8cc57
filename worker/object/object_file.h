// An ELF or Mach-O file, as a set of sections that go by their ELF names.
#pragma once

#include "worker/object/macho.h"
#include "worker/object/relocation.h"

struct object_file {
    const char *path; // of the file that holds it; other files are sought beside that
    struct image image;
    bool owns_fd;
    bool is_macho, relocatable;
    struct elf_file elf; // only one of these two is in use; the other is empty
    struct macho macho;
};

// The file must not move while it is open. Call object_file_close even if this fails.
bool object_file_open(struct object_file *file, const char *path, int fd, uint64_t start,
                      uint64_t size, struct error *err);

// Also takes a zeroed file, and leaves it so.
void object_file_close(struct object_file *file);

bool object_file_has(const struct object_file *file, const char *name);

// Ready to read; empty if the file lacks it. Call it at most once for each section.
bool object_file_section(struct object_file *file, const char *name, enum section_layout layout,
                         struct section *out, struct error *err);

// The build id or UUID; empty if there is none.
struct bytes object_file_id(struct object_file *file);
