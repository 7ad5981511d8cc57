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
    for (size_t i = 0; i < paths.count; i++) {
        struct seen_build *next = seen_build_open(paths.items[i], i > 0, request, &old, call);
        if (!next)
            return false;
        if (i + 1 < paths.count) // the comparison names the last one's
            pipeline_complain(&next->night.pipeline, false);
        advance(baseline, next, call);
    }
    return true;
}

const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources,
                                          struct arena *arena)
{
    if (!baseline->old)
        return NULL;
    baseline->now = build_of(pipeline->paths.count == 1 ? pipeline->paths.items[0] : "this build",
                             &pipeline->enriched.dataset, sources, pipeline->paths, arena);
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
    past_steps_free(&baseline->steps);
    rule_book_free(&baseline->book);
}
