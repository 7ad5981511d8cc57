// What the relocations that compilers put into debug sections do, for each processor.
#pragma once

#include <stdint.h>

enum relocation_action {
    RELOCATION_IGNORE, // thread-local offsets and the like, which only expressions' operands hold
    RELOCATION_SET,
    RELOCATION_ADD,
    RELOCATION_SUBTRACT,
};

enum { RELOCATION_ULEB = 0xFF };

struct relocation_kind {
    uint16_t machine, type;
    uint8_t action;
    uint8_t bits; // of the field: 6, whole bytes, or RELOCATION_ULEB
};

// NULL if it is unknown.
const struct relocation_kind *relocation_kind_find(unsigned machine, uint64_t type);
