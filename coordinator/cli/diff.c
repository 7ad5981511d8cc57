// optmill diff: what got worse between two builds.
#include "coordinator/cli/compared_build.h"

#include "coordinator/cli/diff_files.h"
#include "coordinator/cli/large_builds.h"
#include "coordinator/print/format.h"
#include "coordinator/report/diff/printers.h"

struct diff_settings {
    const char *output, *formats;
    struct gate_settings gate;
    struct source_settings sources;
    struct pipeline_settings pipeline;
};

#define FIELD(name) offsetof(struct diff_settings, name)
static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(output), "DIR", "where to write (default: optmill-diff)"},
    {"format", 0, OPTION_TEXT, FIELD(formats), "LIST", FORMAT_HELP},
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

struct diff_run {
    const char *output;
    unsigned formats;
    struct rule_book book;
    struct output_folder *folder;
    struct large_builds large;
    struct compared_build sides[SIDE_COUNT];
};

static int compare(struct diff_run *work, const struct invocation *call)
{
    struct comparison comparison;
    comparison_build(&comparison, work->sides[OLD].build, work->sides[NEW].build, &work->book,
                     work->sides[NEW].pipeline.threads);
    comparison_find_commits(&comparison);
    diff_files_write(&comparison, work->formats, false, work->folder);
    int status = EXIT_NOTHING_PRODUCED;
    struct buffer text = {0};
    diff_print_text(&comparison, DIFF_BRIEF, &text);
    if (large_builds_conclude(&work->large) && output_folder_commit(work->folder)) {
        print_outcome(&text, work->output, diff_files_first(work->formats), call->arena);
        status = comparison_conclude(&comparison);
    }
    buffer_free(&text);
    comparison_free(&comparison);
    return status;
}

static int read_and_compare(struct diff_run *work, const struct invocation *call)
{
    const struct diff_settings *settings = call->settings;
    const struct pipeline_request request = {.settings = &settings->pipeline};
    const struct source_settings sources[SIDE_COUNT] = {
        old_sources(&settings->sources, &settings->gate), settings->sources};
    struct error err = {0};
    if (call->operands.count != SIDE_COUNT || settings->pipeline.files_from.count)
        return usage_error(call->command, "name the old build and the new one");
    if (!formats_parse(settings->formats, &work->formats, &err) ||
        !source_settings_check(&sources[OLD], &err) ||
        !source_settings_check(&sources[NEW], &err) ||
        !rule_book_parse(&work->book, &settings->gate.rules, &err))
        return usage_error(call->command, "%s", err.what);
    if (!comparison_folder_check(work->output) ||
        !(work->folder = output_folder_open(work->output, call->interrupt)) ||
        !large_builds_open(&work->large, call->operands, &request, LARGE_PAIR, sources, call) ||
        !large_builds_abridge(&work->large, &work->book.rules, &request, call))
        return EXIT_NOTHING_PRODUCED;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        struct pipeline_request own = large_builds_request(&work->large, side, &request);
        if (!compared_build_open(&work->sides[side], call->operands.items[side], &own,
                                 &sources[side], call))
            return EXIT_NOTHING_PRODUCED;
    }
    return compare(work, call);
}

static int run(const struct invocation *call)
{
    const struct diff_settings *settings = call->settings;
    struct diff_run work = {.output = settings->output ? settings->output : "optmill-diff"};
    int status = read_and_compare(&work, call);
    output_folder_close(work.folder);
    compared_build_close(&work.sides[OLD]);
    compared_build_close(&work.sides[NEW]);
    large_builds_close(&work.large);
    rule_book_free(&work.book);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Compare two builds, reports or snapshots: what got worse?",
    .settings_size = sizeof(struct diff_settings),
    .groups = {{&group, 0},
               {&gate_options, FIELD(gate)},
               {&source_options, FIELD(sources)},
               {&pipeline_options, FIELD(pipeline)}},
    .run = run,
};
