// From an enriched dataset to everything that the printers need.
#pragma once

#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/report/views/view.h"

// The views, in the order of the reports (views.c). NULL past the last.
const struct view *view_at(size_t index);

struct report_request {
    const struct dataset *dataset;       // enriched
    const struct comparison *comparison; // with a baseline, or NULL
    const struct remark_filter *filter;  // or NULL
    const struct findings_settings *findings;
    const char *demangler; // see told_names.h
    bool remarks_only;     // stop before the findings and the sheets
    unsigned threads;
};

// False, after a complaint, if the demangler fails. Call report_free either way.
bool report_build(struct report *report, const struct report_request *request);

// Its two halves, for those who have more to tell the board. A meeting lies between them, and
// partitions do only the first, which is also false as board_meet is.
bool report_judge(struct report *report, const struct report_request *request);
void report_conclude(struct report *report, const struct report_request *request);

// Gives the sink all rows of a long sheet, in order. A failure goes to the run's depot.
void report_read_pages(const struct report *report, const struct sheet *sheet, size_t rows_per_page,
                       struct page_sink sink);

void report_free(struct report *report);

// report.json (report_json.c).
void report_print_json(const struct report *report, struct buffer *out);

// Adds report.json's "problems" and "skipped" to the open object.
void report_add_problems(const struct dataset *dataset, struct json_writer *json);

// report.txt, and its few lines for the terminal (report_text.c).
void report_print_text(const struct report *report, struct buffer *out);
void report_print_summary(const struct report *report, struct buffer *out);

// report.sarif and report.md (report_review.c).
void report_print_sarif(const struct report *report, struct buffer *out);
void report_print_markdown(const struct report *report, struct buffer *out);
