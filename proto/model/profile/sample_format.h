// The constants of LLVM's binary sample profiles, for the reader and the writer.
#pragma once

#include <stdint.h>

// A file starts with one of these as ULEB128. The last byte of the number names the encoding.
#define SAMPLE_MAGIC UINT64_C(0x5350524F46343200)
#define SAMPLE_MAGIC_TAIL "\xD0\xB1\xF4\xC9\x94\xA8\x53" // the encoded magic from its third byte

enum sample_encoding { ENCODING_COMPACT = 2, ENCODING_EXTENDED = 4, ENCODING_BINARY = 0xFF };

enum { SAMPLE_FORMAT_VERSION = 103, SAMPLE_MAGIC_TAIL_AT = 2, SAMPLE_SECTION_ENTRY_SIZE = 32 };

enum sample_section {
    SECTION_SUMMARY = 1,
    SECTION_NAMES = 2,
    SECTION_SYMBOLS = 3,
    SECTION_OFFSETS = 4,
    SECTION_METADATA = 5,
    SECTION_CONTEXTS = 6,
    SECTION_FUNCTIONS = 32,
};

#define SECTION_COMPRESSED (UINT64_C(1) << 0)

#define SUMMARY_PARTIAL (UINT64_C(1) << 32)
#define SUMMARY_CONTEXTS (UINT64_C(1) << 33)
#define SUMMARY_FLOW_SENSITIVE (UINT64_C(1) << 34)
#define SUMMARY_PREINLINED (UINT64_C(1) << 36)
#define SUMMARY_VTABLES (UINT64_C(1) << 37)

#define NAMES_ARE_GUIDS (UINT64_C(1) << 32)
#define NAMES_FIXED_WIDTH (UINT64_C(1) << 33)
#define NAMES_UNIQUE_SUFFIX (UINT64_C(1) << 34)

#define OFFSETS_IN_KEY_ORDER (UINT64_C(1) << 32)

#define METADATA_CHECKSUMS (UINT64_C(1) << 32)
#define METADATA_ATTRIBUTES (UINT64_C(1) << 33)
