// Stands in for opt-viewer.py: `analyze` on remarks alone, with that script's flags.
#include "coordinator/cli/analyze.h"

struct viewer_settings {
    struct analyze_settings analyze;
    const char *pass_pattern;
};

#define FIELD(name) offsetof(struct viewer_settings, name)
static const struct option options[] = {
    {"output-dir", 'o', OPTION_TEXT, FIELD(analyze.output), "DIR",
     "where to write (default: html)"},
    {"jobs", 'j', OPTION_NUMBER, FIELD(analyze.pipeline.jobs), "N", NULL},
    {"source-dir", 's', OPTION_LIST, FIELD(analyze.site.sources.folders), "DIR", NULL},
    {"no-progress-indicator", 'n', OPTION_FLAG, FIELD(analyze.pipeline.no_progress), NULL,
     "show no progress bar"},
    {"max-hottest-remarks-on-index", 0, OPTION_NUMBER, FIELD(analyze.site.hottest_on_index), "N",
     "how many of the hottest remarks index.html lists (default: 1000)"},
    {"no-highlight", 0, OPTION_FLAG, FIELD(analyze.site.no_highlight), NULL,
     "show sources without colours"},
    {"demangler", 0, OPTION_TEXT, FIELD(analyze.demangler), "COMMAND",
     "demangle names with this filter, not with the built-in demangler"},
    {"filter", 0, OPTION_TEXT, FIELD(pass_pattern), "PATTERN",
     "only remarks whose pass contains this regular expression"},
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

static int run(const struct invocation *call)
{
    struct viewer_settings *viewer = call->settings;
    struct analyze_settings *settings = &viewer->analyze;
    settings->kinds = REMARK_KINDS;
    settings->quiet = true;
    settings->filter.search_passes = true;
    if (!settings->output)
        settings->output = "html";
    if (!settings->site.hottest_on_index.given)
        settings->site.hottest_on_index = (struct optional_number){1000, true};
    if (viewer->pass_pattern)
        text_list_add(call->arena, &settings->filter.include[FIELD_PASS], viewer->pass_pattern);
    return analyze_run(settings, call);
}

const struct command opt_viewer_command = {
    .name = "opt-viewer",
    .operands = "PATH...",
    .summary = "Write the HTML report for remarks, with opt-viewer.py's flags.",
    .stands_in_for = "opt-viewer.py",
    .style = FLAGS_PYTHON,
    .settings_size = sizeof(struct viewer_settings),
    .groups = {{&group, 0},
               {&source_options, FIELD(analyze.site.sources)},
               {&pipeline_options, FIELD(analyze.pipeline)}},
    .run = run,
};
