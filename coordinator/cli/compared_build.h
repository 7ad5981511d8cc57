// One side of a comparison, read from a build tree, a report folder or a snapshot.
#pragma once

#include "coordinator/analysis/diff/comparison.h"
#include "coordinator/cli/pipeline.h"

// What the commands that compare take besides the pipeline's, the sources' and the gate's options.
struct old_source_settings {
    struct text_list folders;
};

extern const struct option_group old_source_options;

// It must not move while it is open.
struct compared_build {
    struct build build;
    struct pipeline pipeline;
    struct pipeline_settings pipeline_settings;
    struct source_settings source_settings;
};

// False, after a complaint, if nothing could be read. Call compared_build_close either way.
bool compared_build_open(struct compared_build *side, const char *path,
                         const struct pipeline_settings *pipeline,
                         const struct source_settings *sources, const struct invocation *call);

// Takes a zeroed one.
void compared_build_close(struct compared_build *side);

// Where the old build's sources are sought: as the new build's, unless --old-source-dir says.
struct source_settings old_sources(const struct source_settings *sources,
                                   const struct old_source_settings *old);

// False, after a complaint, if `path` holds an analysis, which a comparison would replace.
bool comparison_folder_check(const char *path);

// Says on standard error which rules fired and what is missing, and returns the exit status.
int comparison_conclude(const struct comparison *comparison);
