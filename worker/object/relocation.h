// Applies REL, RELA and CREL relocations to a section of a relocatable ELF file.
#pragma once

#include "worker/object/elf_file.h"

enum section_layout {
    SECTIONS_APART,   // each at its elf_section.base, as if linked
    SECTIONS_AT_ZERO, // as the file says, so that unrelated code seems to overlap
};

// The section unpacked and relocated. Call it at most once for each section.
// A relocation of an unknown kind fails and sets elf->unsupported.
bool elf_relocated_section(struct elf_file *elf, uint32_t index, const char *name,
                           enum section_layout layout, struct section *out, struct error *err);
