// The findings of a report, for people and for other tools. Each function appends to `out`.
#pragma once

#include "coordinator/print/sarif.h"
#include "coordinator/report/views/view.h"

// The leading findings with their advice, for report.txt; nothing if there are none.
void findings_print_text(const struct report *report, struct buffer *out);

// The first few in two or three lines each, for a terminal.
void findings_print_summary(const struct report *report, struct buffer *out);

// The leading findings under a heading of the second level.
void findings_print_markdown(const struct report *report, struct buffer *out);

void findings_add_to_sarif(const struct report *report, struct sarif_writer *sarif);
