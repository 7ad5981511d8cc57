// The second half of `profdata merge`: picks the functions and the encoding, and writes.
#pragma once

#include "coordinator/cli/profdata.h"

#include <regex.h>

struct write_settings {
    bool text, binary, extbinary;
    bool use_md5, compress, partial, vtable_counts, drop_symbols;
    bool sparse, vtable_names, previous_version;
    struct optional_number trace_count, trace_length;
    const char *symbol_list;
    const char *patterns[2]; // what a name must match, and must not
};

extern const struct option_group write_options;

struct profile_writer {
    const struct write_settings *settings;
    const char *path;
    regex_t patterns[2];
    uint64_t guids[2]; // of the patterns' texts
    bool compiled[2];
};

// Checks the settings before any long work. Call profile_writer_free even if this fails.
bool profile_writer_init(struct profile_writer *writer, const struct write_settings *settings,
                         const struct profdata_settings *common, struct error *err);
void profile_writer_free(struct profile_writer *writer);

// False after a complaint.
bool profile_writer_samples(const struct profile_writer *writer, struct profdata *data,
                            struct interrupt *interrupt);
bool profile_writer_records(const struct profile_writer *writer, const struct profdata *data);
