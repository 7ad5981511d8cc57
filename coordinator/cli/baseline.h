// What --baseline adds to `analyze`. Without that option, every function here does nothing.
#pragma once

#include "coordinator/analysis/diff/past_steps.h"
#include "coordinator/cli/large_builds.h"
#include "coordinator/cli/seen_build.h"

// Zero-initialise it. It must not move.
struct baseline {
    struct rule_book book;
    struct text_list paths;
    struct pipeline_request request;
    struct source_settings old_sources;
    struct large_builds large;
    struct compared_build abridged; // this build, if they are large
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

// Then the new build may be split, and must keep its workers until baseline_abridge.
static inline bool baseline_is_large(const struct baseline *baseline)
{
    return baseline->large.all;
}

// If it is: once the new build's snapshot is written. False after a complaint, or after a failure
// that the pipeline has.
bool baseline_abridge(struct baseline *baseline, struct pipeline *pipeline, const char *snapshot,
                      const struct source_settings *sources, const struct invocation *call);

// The pipeline must be enriched. NULL without a baseline.
const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources,
                                          struct arena *arena);

void baseline_close(struct baseline *baseline);
