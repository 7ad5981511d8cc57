// One side of a comparison, read from a build tree, a report folder or a snapshot.
#pragma once

#include "coordinator/analysis/diff/comparison.h"
#include "coordinator/cli/pipeline.h"

struct gate_settings {
    struct rule_settings rules;
    struct text_list old_folders;
};

extern const struct option_group gate_options;

// Gives a build its label and its checkout. It borrows the arguments. Free the checkout's finder.
struct build build_of(const char *label, struct build tables, const struct source_settings *sources,
                      struct text_list input_paths, struct arena *arena);

// It must not move while it is open.
struct compared_build {
    struct build build;
    struct pipeline pipeline;
    const struct large_build *stand_in; // or NULL
    struct pipeline_settings pipeline_settings;
    struct source_settings source_settings;
};

// Its tables, once its pipeline is enriched.
struct build compared_build_tables(const struct compared_build *side);

// Reads `path` in place of the paths of `like`. False, after a complaint, if nothing could be read.
// Call compared_build_close either way.
bool compared_build_open(struct compared_build *side, const char *path,
                         const struct pipeline_request *like, const struct source_settings *sources,
                         const struct invocation *call);

// The first half of that, which leaves only its pipeline of use.
bool compared_build_read(struct compared_build *side, const char *path,
                         const struct pipeline_request *like, const struct source_settings *sources,
                         const struct invocation *call);

// Takes a zeroed one.
void compared_build_close(struct compared_build *side);

// Where the old build's sources are sought: as the new build's, unless --old-source-dir says.
struct source_settings old_sources(const struct source_settings *sources,
                                   const struct gate_settings *gate);

// False, after a complaint, if `path` holds an analysis, which a comparison would replace.
bool comparison_folder_check(const char *path);

// Says on standard error which rules fired and what is missing, and returns the exit status.
int comparison_conclude(const struct comparison *comparison);
