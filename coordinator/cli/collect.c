// optmill collect: builds with what makes compilers leave optmill's inputs, and analyses those.
#include "coordinator/cli/collection.h"

struct collect_settings {
    struct collection_settings collection;
    struct analyze_settings analysis;
};

#define FIELD(name) offsetof(struct collect_settings, name)

static const struct option options[] = {
    {"compile-commands", 'p', OPTION_TEXT, FIELD(collection.database), "DIR",
     "in place of a build command, compile the entries of DIR/compile_commands.json"},
    {"in-place", 0, OPTION_FLAG, FIELD(collection.workshop.in_place), NULL,
     "build in the checkout itself, if it is too large to copy"},
};

static const struct option_group group = {"Collecting", options, COUNT_OF(options)};

static int run(const struct invocation *call)
{
    struct collect_settings *settings = call->settings;
    struct collection collection = {0};
    int status = EXIT_NOTHING_PRODUCED;
    if (collection_build(&collection, &settings->collection, &settings->analysis,
                         analyze_output(&settings->analysis), false, call)) {
        collection_profile(&collection, &settings->collection, false, call);
        struct invocation reading = *call;
        reading.operands = collection_inputs(&collection, &settings->analysis);
        status = analyze_run(&settings->analysis, &reading);
    }
    collection_close(&collection);
    return status;
}

const struct command collect_command = {
    .name = "collect",
    .operands = "-- BUILD...",
    .summary = "Build a private copy of the checkout, profile a workload, and write the reports.",
    .operands_are_command = true,
    .settings_size = sizeof(struct collect_settings),
    .groups = {{&collection_options, FIELD(collection)},
               {&group, 0},
               {&analyze_options, FIELD(analysis)},
               {&gate_options, FIELD(analysis.gate)},
               {&source_options, FIELD(analysis.site.sources)},
               {&findings_options, FIELD(analysis.findings)},
               {&filter_options, FIELD(analysis.filter)},
               {&pipeline_options, FIELD(analysis.pipeline)}},
    .run = run,
};
