// Tells the containers of compiled code apart by their first bytes.
#pragma once

#include "proto/base/bytes.h"

enum object_format {
    FORMAT_UNKNOWN,
    FORMAT_ELF,
    FORMAT_MACHO,
    FORMAT_UNIVERSAL, // Mach-O files for several processors
    FORMAT_ARCHIVE,
    FORMAT_THIN_ARCHIVE,
    FORMAT_BITCODE,
    FORMAT_COFF, // its magic is so short that other files have it too
    FORMAT_WASM,
};

enum { OBJECT_MAGIC_SIZE = 8 };

enum object_format object_format_of(struct bytes head);
