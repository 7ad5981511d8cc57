// From a checkout to inputs: what `collect` and `try` both start with.
#pragma once

#include "coordinator/build/workload.h"
#include "coordinator/cli/analyze.h"

struct collection_settings {
    const char *run, *profiler;
    struct workshop_settings workshop;
    const char *database; // for -p
};

extern const struct option_group collection_options;

// It must not move.
struct collection {
    struct workshop shop;
    struct steps steps;
    struct wrapper_orders orders;
    const char *profiles; // the folder; NULL without a workload
    struct collected collected;
};

// Checks the command line, and builds. If `quiet`, what the build prints is shown only if it fails.
// False, after a complaint, if nothing was compiled. Call collection_close either way.
bool collection_build(struct collection *collection, const struct collection_settings *settings,
                      const struct analyze_settings *analysis, const char *output, bool quiet,
                      const struct invocation *call);
void collection_profile(struct collection *collection, const struct collection_settings *settings,
                        bool quiet, const struct invocation *call);
// Makes `analysis` one of what was collected, and returns the paths to read.
struct text_list collection_inputs(struct collection *collection,
                                   struct analyze_settings *analysis);
void collection_close(struct collection *collection);
