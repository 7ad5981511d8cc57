// What a comparison with --baseline adds to the report of `analyze`.
#include "coordinator/report/diff/printers.h"
#include "coordinator/report/diff/summary.h"
#include "coordinator/report/views/view.h"

static void build(const struct report *report, struct sheet_list *sheets)
{
    if (!report->comparison)
        return;
    struct sheet *losses = summary_add_causes(sheets, report->comparison, CHANGE_LOST, 0);
    losses->layout.section = "Verdict";
    losses->layout.role = SHEET_VERDICT;
}

static void summarize(const struct report *report, struct json_writer *json)
{
    if (!report->comparison) {
        json_null(json, "baseline");
        return;
    }
    json_begin_object(json, "baseline");
    diff_add_json_summary(report->comparison, json);
    json_end_object(json);
}

const struct view baseline_view = {.build = build, .summarize = summarize};
