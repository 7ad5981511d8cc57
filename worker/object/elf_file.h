// The sections and symbols of an ELF file.
#pragma once

#include "proto/base/array.h"
#include "worker/object/section.h"

#include <gelf.h>

#define SECTION_UNPACKED_LIMIT (16 * GIB)

struct elf_section {
    uint64_t offset, size, flags, address;
    uint32_t name, type, link;
    uint32_t relocations; // the index of the section that holds them, or 0
    // In a relocatable file, where every section claims to start at 0: a place of its own.
    uint64_t base;
};

struct elf_symbol {
    uint64_t value, size;
    uint32_t name;
    uint32_t section; // 0 if it is undefined, absolute or common
    bool is_function;
};

// A section that is looked for by name: a note, or data that is not loaded at run time.
struct elf_named_section {
    struct bytes name;
    uint32_t index;
};

struct elf_file {
    struct image *image;
    Elf *handle;
    bool big_endian, wide, relocatable;
    unsigned machine;
    ARRAY(struct elf_section) sections;
    ARRAY(struct elf_named_section) named;
    struct section section_names;
    uint32_t symbol_table; // 0 in a stripped file, which may still have dynamic symbols

    // Set by elf_load_symbols.
    size_t symbol_count;
    Elf_Data *symbols, *symbol_sections;
    struct section symbol_names;

    bool unsupported;       // the last failure is our lack, not the file's fault
    ARRAY(char *) unpacked; // the contents of compressed sections
};

// Call elf_close even if this fails.
bool elf_open(struct elf_file *elf, struct image *image, struct error *err);
void elf_close(struct elf_file *elf);

// Cut to `limit` bytes.
struct bytes elf_section_name(const struct elf_file *elf, uint32_t index, size_t limit,
                              struct error *err);

// The index of the last section of that name outside any group, or 0. Takes .zdebug for .debug.
uint32_t elf_find_section(const struct elf_file *elf, struct bytes name);

// Takes 0 for no section.
bool elf_is_compressed(const struct elf_file *elf, uint32_t index);

// A section as it is stored. `name` is for messages, and must outlive the result.
bool elf_stored_section(struct elf_file *elf, uint32_t index, const char *name, struct section *out,
                        struct error *err);

// The same, but unpacked if it is compressed.
bool elf_unpacked_section(struct elf_file *elf, uint32_t index, const char *name,
                          struct section *out, struct error *err);

// Succeeds, with no symbols, for a stripped file.
bool elf_load_symbols(struct elf_file *elf, struct error *err);

// False if there is no such symbol.
bool elf_symbol_at(const struct elf_file *elf, uint64_t index, struct elf_symbol *symbol);

struct elf_segments {
    struct elf_segment {
        uint64_t offset, size, address;
    } *items;
    size_t count, capacity;
};

// Where a linked file's code is loaded. A separate debug file has none.
bool elf_read_code_segments(struct elf_file *elf, struct elf_segments *segments, struct error *err);

// Empty if the file has none.
struct bytes elf_build_id(struct elf_file *elf);
