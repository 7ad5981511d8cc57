#include "coordinator/cli/compared_build.h"

#include "coordinator/console/manifest.h"
#include "coordinator/report/diff/summary.h"

#include <unistd.h>

enum { MOST_GAPS_NAMED = 20 };

#define FIELD(name) offsetof(struct gate_settings, name)
static const struct option options[] = {
    {"fail-on", 0, OPTION_LIST, FIELD(rules.fail_on), "RULE",
     "exit with 1 if RULE fires: lost-optimization[=HOTNESS], or size, total-size, stack, spills, "
     "coverage, function-coverage, staleness, overlap, profile-total or compile-time with "
     "=THRESHOLD"},
    {"suppress", 0, OPTION_LIST, FIELD(rules.suppress), "WHAT",
     "accept a known change, as in callee=parse,reason=TEXT; the other keys are rule, function, "
     "pass and file"},
    {"old-source-dir", 0, OPTION_LIST, FIELD(old_folders), "DIR",
     "look for the old build's source files under DIR"},
};

const struct option_group gate_options = {"Comparing", options, COUNT_OF(options)};

struct build build_of(const char *label, struct build tables, const struct source_settings *sources,
                      struct text_list input_paths, struct arena *arena)
{
    const struct dataset *dataset = tables.dataset;
    struct build build = tables;
    build.label = label;
    build.checkout = (struct checkout){
        source_finder_new(sources, input_paths, dataset->tables[TABLE_REMARKS], dataset->files),
        .provenance = dataset->tables[TABLE_PROVENANCE]};
    build.checkout.repository = checkout_find_repository(&build.checkout, sources, arena);
    return build;
}

struct build compared_build_tables(const struct compared_build *side)
{
    const struct large_build *large = side->stand_in;
    return (struct build){.dataset = &side->pipeline.enriched.dataset,
                          .plan = large ? large->plan : NULL,
                          .remarks = large ? &large->abridged->remarks : NULL};
}

bool compared_build_read(struct compared_build *side, const char *path,
                         const struct pipeline_request *like, const struct source_settings *sources,
                         const struct invocation *call)
{
    *side = (struct compared_build){.build.label = path,
                                    .stand_in = like->stand_in,
                                    .pipeline_settings = *like->settings,
                                    .source_settings = *sources};
    side->pipeline_settings.files_from = (struct text_list){0};
    struct pipeline_request request = *like;
    request.settings = &side->pipeline_settings;
    request.paths =
        like->stand_in ? like->stand_in->paths : (struct text_list){&side->build.label, 1};
    request.fallback = INPUT_REMARKS_YAML;
    if (!pipeline_run(&side->pipeline, &request, call))
        return false;
    if (!request.stand_in)
        pipeline_record_checkout(&side->pipeline, sources);
    return true;
}

bool compared_build_open(struct compared_build *side, const char *path,
                         const struct pipeline_request *like, const struct source_settings *sources,
                         const struct invocation *call)
{
    if (!compared_build_read(side, path, like, sources, call))
        return false;
    pipeline_enrich(&side->pipeline);
    side->build = build_of(path, compared_build_tables(side), &side->source_settings,
                           side->pipeline.paths, call->arena);
    return true;
}

void compared_build_close(struct compared_build *side)
{
    if (side->build.checkout.finder)
        source_finder_free(side->build.checkout.finder);
    pipeline_close(&side->pipeline);
    *side = (struct compared_build){0};
}

struct source_settings old_sources(const struct source_settings *sources,
                                   const struct gate_settings *gate)
{
    if (!gate->old_folders.count)
        return *sources;
    return (struct source_settings){.folders = gate->old_folders, .folders_first = true};
}

bool comparison_folder_check(const char *path)
{
    char *snapshot = memory_printf("%s/" SNAPSHOT_NAME, path);
    bool taken = access(snapshot, F_OK) == 0;
    free(snapshot);
    if (taken)
        complain("%s holds a report from analyze, which this would replace; give -o another folder",
                 path);
    return !taken;
}

int comparison_conclude(const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    size_t open = 0;
    for (size_t i = 0; i < comparison->gaps.rows.count; i++)
        if (gap_is_open(&comparison->gaps.rows.items[i]) && open++ < MOST_GAPS_NAMED)
            complain("%s", comparison->gaps.rows.items[i].message);
    if (open > MOST_GAPS_NAMED)
        complain("%zu more inputs are missing or damaged", open - MOST_GAPS_NAMED);
    for (size_t i = 0; i < gate->results.count; i++) {
        struct buffer text = {0};
        summary_add_rule(&text, &gate->results.items[i]);
        const struct rule_result *result = &gate->results.items[i];
        if (result->status == RULE_FIRED || result->status == RULE_UNCHECKED || result->idle_glob)
            complain("%sthe rule %s", result->idle_glob ? "warning: " : "", buffer_text(&text));
        buffer_free(&text);
    }
    return gate->verdict == VERDICT_FAIL         ? EXIT_RULE_FIRED
           : gate->verdict == VERDICT_INCOMPLETE ? EXIT_INPUT_DAMAGED
                                                 : EXIT_DONE;
}
