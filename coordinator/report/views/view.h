// A view turns tables into one part of the reports. Each is a row in views.c.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/remarks/remark_counts.h"
#include "coordinator/console/output_folder.h"
#include "coordinator/merge/dataset.h"
#include "coordinator/names/remark_names.h"
#include "coordinator/print/json_writer.h"
#include "coordinator/print/sheet.h"
#include "coordinator/sources/sources.h"

struct report {
    const struct dataset *dataset;
    struct remark_selection remarks; // those that the filters chose
    struct remark_counts counts;
    struct remark_names names;
    struct parcels glosses; // see told_names.h
    struct ownership ownership;
    struct compile_facts compiles;
    struct findings findings;
    const struct comparison *comparison; // with the baseline, or NULL
    struct sheet_list sheets;            // of all views, in their order
    unsigned threads;
    struct source_finder *sources; // set by whoever prints SARIF
};

static inline uint64_t report_filtered_out(const struct report *report)
{
    return report->counts.of[REMARKS_FILTERED_OUT];
}

// Every function is optional, and must cope with empty tables.
struct view {
    // Adds the view's sheets to `sheets`. Views build at the same time, so report->sheets is empty.
    void (*build)(const struct report *report, struct sheet_list *sheets);

    // Adds the view's members to the top object of report.json; the same keys whatever the input.
    void (*summarize)(const struct report *report, struct json_writer *json);

    // Writes files of its own into the report folder.
    void (*export)(const struct report *report, struct output_folder *folder);
};
