// Location coverage as llvm-locstats shows it.
#pragma once

#include "coordinator/report/views/location_summary.h"

// One histogram, as llvm-locstats's flags select it.
struct location_summary {
    const char *label;
    uint64_t processed, buckets[LOCATION_BUCKETS];
    uint64_t scope_bytes, covered_bytes;
    uint64_t source_variables, with_location; // 0 unless all variables were selected
};

struct location_summary location_summary_select(const struct location_totals *totals,
                                                enum location_group group,
                                                bool ignore_entry_values);

// Needs scope bytes, as does the plot.
void location_summary_print(const struct location_summary *summary, struct buffer *out);

// A bar chart of one or two summaries, as an SVG file.
void location_summary_plot(const struct location_summary *summaries, size_t count,
                           struct buffer *out);
