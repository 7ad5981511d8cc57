// The HTML report: index.html, and the folder site/ that it loads on demand.
#pragma once

#include "coordinator/report/views/view.h"
#include "coordinator/sources/sources.h"

struct site_settings {
    struct source_settings sources;
    struct text_list input_paths; // compile_commands.json is sought in and above these
    bool no_highlight;
    struct optional_number hottest_on_index; // how many remarks index.html lists
};

// Says on standard error how many sources were not found, and what to pass.
void site_write(const struct report *report, const struct site_settings *settings,
                struct output_folder *folder);
