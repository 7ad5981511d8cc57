// The constants of LLVM's instrumentation profiles, for the readers and the writers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define INSTR_RAW_MAGIC_64 UINT64_C(0xFF6C70726F667281)
#define INSTR_RAW_MAGIC_32 UINT64_C(0xFF6C70726F665281)
#define INSTR_INDEXED_MAGIC UINT64_C(0x8169666F72706CFF)
#define MEMPROF_RAW_MAGIC UINT64_C(0xFF6D70726F667281)

// The top bits of a file's version word, shifted down by INSTR_FLAG_SHIFT.
enum instr_flag {
    INSTR_LOOP_ENTRIES = 1 << 0,
    INSTR_IR = 1 << 1,
    INSTR_CONTEXT_SENSITIVE = 1 << 2,
    INSTR_ENTRY_FIRST = 1 << 3,
    INSTR_IN_DEBUG_INFO = 1 << 4,
    INSTR_BYTE_COVERAGE = 1 << 5,
    INSTR_ENTRIES_ONLY = 1 << 6,
    INSTR_MEMORY_PROFILE = 1 << 7,
    INSTR_TEMPORAL = 1 << 8,

    // Profiles that differ in these count different things, and cannot be added.
    INSTR_KIND_FLAGS = INSTR_LOOP_ENTRIES | INSTR_IR | INSTR_ENTRY_FIRST | INSTR_BYTE_COVERAGE |
                       INSTR_ENTRIES_ONLY,
    INSTR_KEPT_FLAGS = INSTR_KIND_FLAGS | INSTR_CONTEXT_SENSITIVE | INSTR_TEMPORAL,
};

enum {
    INSTR_FLAG_SHIFT = 55,
    INSTR_WORD = 8, // most fields' size, and what parts are padded to
    INSTR_NAME_SEPARATOR = 1,
    INSTR_MAX_SITE_VALUES = 255,

    INDEXED_OLDEST = 1,
    INDEXED_WITH_SEVERAL_RECORDS = 2, // for one name
    INDEXED_WITH_VALUES = 3,
    INDEXED_WITH_SUMMARY = 4,
    INDEXED_WITH_MEMORY_PROFILE = 8,
    INDEXED_WITH_BINARY_IDS = 9,
    INDEXED_WITH_TRACES = 10,
    INDEXED_WITH_BITMAPS = 11,
    INDEXED_WITH_VTABLES = 12,
    INDEXED_WRITTEN = 13, // which LLVM 22 and 23 both read
    INDEXED_WITH_UNIFORMITY = 14,
    INDEXED_NEWEST = 14,
};

enum instr_value_kind { VALUE_CALL_TARGET, VALUE_MEMORY_SIZE, VALUE_VTABLE, VALUE_KIND_COUNT };

// Set in the function hash of a record from the context-sensitive pass.
#define INSTR_HASH_CONTEXT_SENSITIVE (UINT64_C(1) << 60)

// As a first counter these two are marks, so real counts stop short of them.
#define INSTR_MARK_HOT UINT64_MAX
#define INSTR_MARK_WARM (UINT64_MAX - 1)
#define INSTR_MAX_COUNT (UINT64_MAX - 2)

#define INSTR_UNKNOWN_TARGET "** External Symbol **"

static inline size_t instr_padding(uint64_t size)
{
    return -size % INSTR_WORD;
}
