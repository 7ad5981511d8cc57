#include "coordinator/cli/seen_build.h"

struct pipeline_request seen_build_request(const struct pipeline_request *like,
                                           bool follows_another)
{
    struct pipeline_request request = *like;
    request.may_be_damaged = true;
    // A lost partition is no whole file, so only all of the night before can make up for it.
    request.whole_snapshots = follows_another;
    return request;
}

struct seen_build *seen_build_open(const char *path, bool follows_another,
                                   const struct pipeline_request *like,
                                   const struct source_settings *sources,
                                   const struct invocation *call)
{
    struct seen_build *seen = memory_zeroed(1, sizeof *seen);
    struct pipeline_request request = seen_build_request(like, follows_another);
    if (!compared_build_open(&seen->night, path, &request, sources, call)) {
        seen_build_close(seen);
        return NULL;
    }
    seen->build = seen->night.build;
    return seen;
}

void seen_build_follow(struct seen_build *seen, const struct comparison *step,
                       const struct invocation *call)
{
    struct compared_build *night = &seen->night;
    seen->patch = last_seen_after(step, night->pipeline.threads);
    if (seen->patch && seen->patch->blend) {
        seen->build = build_of(night->build.label, blend_as_build(seen->patch->blend),
                               &night->source_settings, night->pipeline.paths, call->arena);
        seen->finder = seen->build.checkout.finder;
        seen->build.checkout.doubts_today = night->pipeline.read_snapshot;
    }
    seen->build.last_seen = seen->patch;
}

void seen_build_close(struct seen_build *seen)
{
    if (!seen)
        return;
    if (seen->finder)
        source_finder_free(seen->finder);
    last_seen_free(seen->patch);
    compared_build_close(&seen->night);
    free(seen);
}
