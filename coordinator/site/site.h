// The HTML report: index.html, and the folder site/ that it loads on demand.
#pragma once

#include "coordinator/merge/reduce.h"
#include "coordinator/report/views/view.h"
#include "coordinator/sources/sources.h"

struct site_settings {
    struct source_settings sources;
    struct text_list input_paths;   // compile_commands.json is sought in and above these
    const struct reduce_farm *farm; // if any sheet is long
    bool no_highlight;
    struct optional_number hottest_on_index; // how many remarks index.html lists
};

// It needs only report_judge. In a build that is split, a meeting follows. Borrows the report.
struct site *site_begin(const struct report *report);

// Once the report is concluded. Says on standard error how many sources were not found, and what to
// pass. In a build that is split it holds a meeting, and a failure goes to the board.
void site_write(struct site *site, const struct site_settings *settings,
                struct output_folder *folder);

// What a partition does instead.
void site_write_partition(struct site *site);

void site_free(struct site *site); // takes NULL
