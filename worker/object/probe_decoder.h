// Decodes the .pseudo_probe and .pseudo_probe_desc sections.
#pragma once

#include "proto/model/object/probe_table.h"
#include "worker/object/function_symbols.h"

// A longer name of a code section is cut to this.
enum { PROBE_SECTION_NAME_LIMIT = 1024 };

// Places probes, whose addresses count from function symbols that they name by hash.
struct probe_decoder {
    struct probe_file *file;
    struct elf_file *elf;
    const struct function_symbols *symbols;
    struct id_map hashes;
    ARRAY(struct namesakes) namesakes; // by id in `hashes`
    uint32_t *next_namesakes;          // by symbol
    ARRAY(uint32_t) code_sections;     // of a relocatable file, by base
};

// Adds to `file`, whose texts are then borrowed from `elf`.
void probe_decoder_open(struct probe_decoder *decoder, struct probe_file *file,
                        struct elf_file *elf, const struct function_symbols *symbols);
void probe_decoder_close(struct probe_decoder *decoder);

// `code` is the section that these probes belong to, or 0. After damage, the records before it
// stay.
bool probe_decode_records(struct probe_decoder *decoder, const struct section *section,
                          uint32_t code, struct error *err);

bool probe_decode_descriptors(struct probe_file *file, const struct section *section,
                              struct error *err);
