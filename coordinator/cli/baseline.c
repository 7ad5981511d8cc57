#include "coordinator/cli/baseline.h"

bool baseline_open(struct baseline *baseline, const char *path, const struct gate_settings *gate,
                   const struct pipeline_request *request, const struct source_settings *sources,
                   const struct invocation *call)
{
    struct source_settings old = old_sources(sources, gate);
    struct error err = {0};
    if (!path && gate->rules.fail_on.count)
        error_record(&err, ERROR_NO_PLACE, 0, "--fail-on needs a --baseline to compare with");
    else if (source_settings_check(&old, &err))
        rule_book_parse(&baseline->book, &gate->rules, &err);
    if (error_is_set(&err)) {
        usage_error(call->command, "%s", err.what);
        return false;
    }
    return !path || compared_build_open(&baseline->old, path, request, &old, call);
}

const struct comparison *baseline_compare(struct baseline *baseline,
                                          const struct pipeline *pipeline,
                                          const struct source_settings *sources)
{
    if (!baseline->old.build.dataset)
        return NULL;
    baseline->new_sources = source_finder_new(sources, pipeline->paths,
                                              pipeline->enriched.dataset.tables[TABLE_REMARKS],
                                              &pipeline->enriched.files);
    struct build now = {pipeline->paths.count == 1 ? pipeline->paths.items[0] : "this build",
                        &pipeline->enriched.dataset, baseline->new_sources};
    comparison_build(&baseline->comparison, baseline->old.build, now, &baseline->book,
                     pipeline->threads);
    return &baseline->comparison;
}

void baseline_close(struct baseline *baseline)
{
    if (baseline->new_sources) {
        comparison_free(&baseline->comparison);
        source_finder_free(baseline->new_sources);
    }
    compared_build_close(&baseline->old);
    rule_book_free(&baseline->book);
}
