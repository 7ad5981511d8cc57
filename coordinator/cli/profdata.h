// What the commands that stand in for llvm-profdata share.
#pragma once

#include "coordinator/cli/piped_input.h"
#include "coordinator/cli/pipeline.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

enum { PROFDATA_FAILED = 1 }; // llvm-profdata's one status for every failure

struct profdata_settings {
    struct pipeline_settings pipeline;
    bool sample, instr;
    const char *output;
    // Set by the command.
    uint32_t instr_options; // see INSTR_OPTION_SUM_ALL
    bool outline_will_do;   // of a large sample profile, whose trees then stay with the workers
};

extern const struct option_group profdata_options;

// The groups of a command whose settings start with a profdata_settings.
#define PROFDATA_GROUPS \
    {&profdata_options, 0}, \
    { \
        &pipeline_options, offsetof(struct profdata_settings, pipeline) \
    }

// One merged profile. It must not move. Of the last two, profdata_settle sets the one that the
// settings ask for.
struct profdata {
    struct pipeline pipeline;
    struct piped_input piped;
    struct sample_table *samples;
    const struct instr_table *records;
    struct sample_profile *sample_profile;
    const struct instr_profile *instr_profile;
};

// Reads and merges. False, after a complaint, if nothing could be read. Call profdata_close either
// way. `weights` may be NULL.
bool profdata_read(struct profdata *data, const struct profdata_settings *settings,
                   struct text_list paths, const uint64_t *weights, const struct invocation *call);

// Picks the profile. False, after a complaint, if the inputs were of several kinds.
bool profdata_settle(struct profdata *data, const struct profdata_settings *settings);

// Both for one file, which must be whole, and not the output.
bool profdata_read_one(struct profdata *data, const struct profdata_settings *settings,
                       const char *path, const struct invocation *call);

// Appends the first bytes of a file, unpacked, as discovery sees them.
bool profdata_read_head(const char *path, struct buffer *head, struct error *err);

void profdata_close(struct profdata *data);
