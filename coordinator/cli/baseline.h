// What --baseline adds to `analyze`. Without that option, every function here does nothing.
#pragma once

#include "coordinator/cli/compared_build.h"

// Zero-initialise it. It must not move.
struct baseline {
    struct rule_book book;
    struct compared_build old;
    struct source_finder *new_sources;
    struct comparison comparison;
};

// Reads the old build at `path`, which may be NULL, as `request` says to read the new.
// False after a complaint.
bool baseline_open(struct baseline *baseline, const char *path, const struct gate_settings *gate,
                   const struct pipeline_request *request, const struct source_settings *sources,
                   const struct invocation *call);

// The pipeline's tables must be joined and not yet filtered. NULL without a baseline.
const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources);

void baseline_close(struct baseline *baseline);
