// The sections of a Mach-O file, and the slices of a universal one.
#pragma once

#include "proto/base/array.h"
#include "proto/base/bytes.h"
#include "proto/base/error.h"

struct macho_section {
    struct bytes segment, name; // "__DWARF", "__debug_info"; at most 16 bytes each
    struct bytes content;       // empty if the file does not store it
};

// It borrows from the image.
struct macho {
    bool big_endian, relocatable;
    ARRAY(struct macho_section) sections;
};

bool macho_has_magic(struct bytes head);

// Call macho_close even if this fails.
bool macho_open(struct macho *macho, struct bytes image, struct error *err);
void macho_close(struct macho *macho);

// NULL if there is none.
const struct macho_section *macho_find_section(const struct macho *macho, struct bytes segment,
                                               struct bytes name);

// How many slices a universal file has; 0 for any other file.
size_t macho_slice_count(struct bytes head);

// Gives the image of a slice, which is a Mach-O file or an archive.
bool macho_slice(struct bytes image, size_t index, struct bytes *slice, struct error *err);
