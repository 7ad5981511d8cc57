// Some nights as one build: each file as it was last seen whole (last_seen.h).
#pragma once

#include "coordinator/analysis/diff/last_seen.h"
#include "coordinator/cli/compared_build.h"

struct seen_build {
    struct build build;
    struct compared_build night; // the last, as it was
    struct last_seen *patch;
    struct source_finder *finder; // of the patch
};

// How a night is read.
struct pipeline_request seen_build_request(const struct pipeline_request *like,
                                           bool follows_another);

// Reads one night, even a damaged snapshot. NULL after a complaint.
struct seen_build *seen_build_open(const char *path, bool follows_another,
                                   const struct pipeline_request *like,
                                   const struct source_settings *sources,
                                   const struct invocation *call);

// Fills the night's gaps from the old side of `step`, which may be freed afterwards.
void seen_build_follow(struct seen_build *seen, const struct comparison *step,
                       const struct invocation *call);

void seen_build_close(struct seen_build *seen); // takes NULL
