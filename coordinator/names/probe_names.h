// Pseudo probes in words.
#pragma once

#include "proto/model/object/probe_table.h"

// The descriptor's name; for a GUID that has none, its decimal digits, which `arena` keeps.
struct bytes probe_function_name(const struct probe_table *table, uint64_t guid,
                                 struct arena *arena);

// "Block", "IndirectCall" or "DirectCall", as llvm-profgen has them.
const char *probe_type_name(unsigned type);

// Appends "main:7". With `readable`, the name is demangled and shortened.
void probe_add_call_site(const struct probe_table *table, uint64_t caller, uint64_t index,
                         bool readable, struct buffer *out);

// Appends "main:7 @ f:3", the calls through which a frame was inlined.
void probe_add_inline_stack(const struct probe_table *table, const struct probe_file *file,
                            uint32_t frame, bool readable, struct buffer *out);
