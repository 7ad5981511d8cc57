// What --baseline adds to `analyze`. Without that option, every function here does nothing.
#pragma once

#include "coordinator/analysis/diff/past_steps.h"
#include "coordinator/cli/seen_build.h"

// Zero-initialise it. It must not move.
struct baseline {
    struct rule_book book;
    struct seen_build *old;
    struct past_steps steps;
    struct build now;
    struct comparison comparison;
};

// Reads the old builds, the oldest first and perhaps none, as `request` says to read the new.
// False after a complaint.
bool baseline_open(struct baseline *baseline, struct text_list paths,
                   const struct gate_settings *gate, const struct pipeline_request *request,
                   const struct source_settings *sources, const struct invocation *call);

// The pipeline must be enriched. NULL without a baseline.
const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources,
                                          struct arena *arena);

void baseline_close(struct baseline *baseline);
