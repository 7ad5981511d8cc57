// The builds of a comparison, if any is too large to be held whole. Each is then made a snapshot,
// if it is none yet, and read as abridge.h leaves it. Otherwise every function here does nothing.
#pragma once

#include "coordinator/analysis/diff/share_plan.h"
#include "coordinator/cli/pipeline.h"

// Zero-initialise it. It must not move.
struct large_builds {
    struct large_build *all; // NULL unless they are large
    struct abridged *abridged;
    size_t count;
    struct share_plan plan;
    struct work_folder snapshots;
    struct pipeline workers; // unless the caller has some
};

enum large_reading {
    LARGE_PAIR,
    LARGE_NIGHTS,    // as seen_build_open reads them
    LARGE_BASELINES, // likewise, and the paths of `like` are one more that the caller will read
};

// Each path is a build. `sources` are those of all builds but the last, and then the last one's.
// False after a complaint.
bool large_builds_open(struct large_builds *builds, struct text_list paths,
                       const struct pipeline_request *like, enum large_reading reading,
                       const struct source_settings sources[2], const struct invocation *call);

// False after a complaint. The first starts workers of its own. The second takes those of the
// pipeline that has read the paths of `like`, and written them to `snapshot`.
bool large_builds_abridge(struct large_builds *builds, const struct rule_list *rules,
                          const struct pipeline_request *like, const struct invocation *call);
bool large_builds_abridge_with(struct large_builds *builds, const struct rule_list *rules,
                               struct pipeline *last, const char *snapshot);

// `like`, changed so that it reads that build.
struct pipeline_request large_builds_request(const struct large_builds *builds, size_t build,
                                             const struct pipeline_request *like);

// Lets its own workers go, once all is compared and printed. False, after a complaint, if any of
// their tasks failed.
bool large_builds_conclude(struct large_builds *builds);

void large_builds_close(struct large_builds *builds);
