// Writes a finished instrumentation profile in LLVM's forms.
#pragma once

#include "proto/model/profile/instr_table.h"

struct instr_output {
    const struct instr_set *set; // for the names and the binary ids
    const struct instr_profile *profile;
    bool vtable_names;
    bool previous_version;      // of the indexed form: 11, which LLVM 18 reads
    struct trace_sample traces; // written if the profile is temporal
};

void instr_write_text(const struct instr_output *output, struct buffer *out);
// Only these of the profile's records, and no header.
void instr_write_text_records(const struct instr_output *output, const struct instr_record *records,
                              size_t count, struct buffer *out);
void instr_write_indexed(const struct instr_output *output, struct buffer *out);

// Empty if it is not known.
struct bytes instr_guid_name(const struct instr_set *set, uint64_t guid);

// The name that a call target or vtable stands for; empty if it is not known.
struct bytes instr_value_name(const struct instr_set *set, const struct instr_value *value);
