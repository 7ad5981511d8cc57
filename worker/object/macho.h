// The DWARF and remark sections of a Mach-O file, and the slices of a universal one.
#pragma once

#include "proto/base/array.h"
#include "worker/object/section.h"

struct macho_section {
    struct bytes name; // "__debug_info", cut to 16 bytes
    uint64_t offset, size;
};

// It borrows from the image.
struct macho {
    struct image *image;
    bool big_endian, relocatable;
    uint64_t processor;
    struct bytes uuid;                    // ties a program to its dSYM file; may be empty
    ARRAY(struct macho_section) sections; // of the __DWARF and __LLVM segments
};

// Call macho_close even if this fails.
bool macho_open(struct macho *macho, struct image *image, struct error *err);
void macho_close(struct macho *macho);

// Takes ELF's name for it. An object needs no relocation: its sections already lie apart.
bool macho_section(const struct macho *macho, const char *name, struct section *out,
                   struct error *err);

// A Mach-O file or an archive, for one processor.
struct macho_slice {
    char processor[16];
    uint64_t start, size;
};

// False past the last, and on an error, which sets `err`.
bool macho_slice_at(struct image *universal, size_t index, struct macho_slice *slice,
                    struct error *err);
