#include "coordinator/cli/baseline.h"

static void advance(struct baseline *baseline, struct seen_build *next,
                    const struct invocation *call)
{
    if (baseline->old) {
        // No rule is judged for a past night, but a missing input that is accepted is not made
        // good.
        struct rule_book book = {.suppressions = baseline->book.suppressions};
        struct comparison step;
        comparison_build(&step, baseline->old->build, next->build, &book,
                         next->night.pipeline.threads);
        past_steps_add(&baseline->steps, &step.remarks, next->build.label);
        seen_build_follow(next, &step, call);
        comparison_free(&step);
    }
    seen_build_close(baseline->old);
    baseline->old = next;
    next->build.past_steps = &baseline->steps;
}

static bool read_old_builds(struct baseline *baseline, const struct invocation *call)
{
    struct text_list paths = baseline->paths;
    for (size_t i = 0; i < paths.count; i++) {
        struct pipeline_request request =
            large_builds_request(&baseline->large, i, &baseline->request);
        struct seen_build *next =
            seen_build_open(paths.items[i], i > 0, &request, &baseline->old_sources, call);
        if (!next)
            return false;
        if (i + 1 < paths.count) // the comparison names the last one's
            pipeline_complain(&next->night.pipeline, false);
        advance(baseline, next, call);
    }
    return true;
}

bool baseline_open(struct baseline *baseline, struct text_list paths,
                   const struct gate_settings *gate, const struct pipeline_request *request,
                   const struct source_settings *sources, const struct invocation *call)
{
    struct source_settings old = old_sources(sources, gate);
    struct error err = {0};
    if (!paths.count && gate->rules.fail_on.count)
        error_record(&err, ERROR_NO_PLACE, 0, "--fail-on needs a --baseline to compare with");
    else if (source_settings_check(&old, &err))
        rule_book_parse(&baseline->book, &gate->rules, &err);
    if (error_is_set(&err)) {
        usage_error(call->command, "%s", err.what);
        return false;
    }
    baseline->paths = paths;
    baseline->request = *request;
    baseline->old_sources = old;
    return !paths.count || (large_builds_open(&baseline->large, paths, request, LARGE_BASELINES,
                                              (struct source_settings[]){old, old}, call) &&
                            (baseline_is_large(baseline) || read_old_builds(baseline, call)));
}

static const char *label_of(const struct pipeline *pipeline)
{
    return pipeline->paths.count == 1 ? pipeline->paths.items[0] : "this build";
}

bool baseline_abridge(struct baseline *baseline, struct pipeline *pipeline, const char *snapshot,
                      const struct source_settings *sources, const struct invocation *call)
{
    struct pipeline_request request =
        large_builds_request(&baseline->large, baseline->paths.count, &baseline->request);
    struct pipeline *abridged = &baseline->abridged.pipeline;
    return large_builds_abridge_with(&baseline->large, &baseline->book.rules, pipeline, snapshot) &&
           read_old_builds(baseline, call) &&
           compared_build_read(&baseline->abridged, label_of(pipeline), &request, sources, call) &&
           enrich(&abridged->enriched, &abridged->merged.dataset, abridged->threads);
}

const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources,
                                          struct arena *arena)
{
    if (!baseline->old)
        return NULL;
    struct build tables = baseline_is_large(baseline)
                              ? compared_build_tables(&baseline->abridged)
                              : (struct build){.dataset = &pipeline->enriched.dataset};
    baseline->now = build_of(label_of(pipeline), tables, sources, pipeline->paths, arena);
    comparison_build(&baseline->comparison, baseline->old->build, baseline->now, &baseline->book,
                     pipeline->threads);
    comparison_find_commits(&baseline->comparison);
    return &baseline->comparison;
}

void baseline_close(struct baseline *baseline)
{
    if (baseline->now.dataset) {
        comparison_free(&baseline->comparison);
        source_finder_free(baseline->now.checkout.finder);
    }
    seen_build_close(baseline->old);
    compared_build_close(&baseline->abridged);
    large_builds_close(&baseline->large);
    past_steps_free(&baseline->steps);
    rule_book_free(&baseline->book);
}
