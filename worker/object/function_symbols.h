// The functions that an ELF file's symbol table defines.
#pragma once

#include "worker/object/elf_file.h"

struct function_symbol {
    struct bytes name;
    uint64_t address; // in a relocatable file, counted from its section's base
    uint64_t size;
    uint32_t section;
};

struct function_symbols {
    ARRAY(struct function_symbol) symbols; // in the table's order
};

bool function_symbols_read(struct elf_file *elf, struct function_symbols *list, struct error *err);
