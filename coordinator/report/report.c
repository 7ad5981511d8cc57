#include "coordinator/report/report.h"

#include "coordinator/console/messages.h"
#include "proto/base/parallel.h"

struct building {
    struct report *report;
    const struct report_request *request;
    struct sheet_list *lists; // by view
};

static void find(struct report *report, const struct report_request *request, const bool *wanted)
{
    findings_build(&report->findings,
                   &(struct findings_request){report->dataset, &report->ownership, wanted,
                                              request->findings->limit});
}

// The first view shows the findings, which no other needs, so they are worked out meanwhile.
static void build_view(void *context, size_t i)
{
    const struct building *building = context;
    struct report *report = building->report;
    if (i == 0 && !report->findings.fates)
        find(report, building->request, NULL);
    if (view_at(i)->build)
        view_at(i)->build(report, &building->lists[i]);
}

void report_build_views(struct report *report, const struct report_request *request)
{
    size_t count = 0;
    while (view_at(count))
        count++;
    struct building building = {report, request, memory_zeroed(count, sizeof *building.lists)};
    parallel_for(count, report->threads, build_view, &building);
    for (size_t i = 0; i < count; i++) {
        array_append(&report->sheets.sheets, building.lists[i].sheets.items,
                     building.lists[i].sheets.count);
        array_free(&building.lists[i].sheets);
    }
    free(building.lists);
}

void report_join(struct dataset *dataset, unsigned threads)
{
    for (size_t i = 0; view_at(i); i++)
        if (view_at(i)->join)
            view_at(i)->join(dataset, threads);
}

bool report_prepare(struct report *report, const struct report_request *request)
{
    *report = (struct report){.dataset = request->dataset,
                              .comparison = request->comparison,
                              .threads = request->threads};
    struct remark_table *remarks = request->dataset->tables[TABLE_REMARKS];
    struct error err = {0};
    remark_names_init(&report->names, remarks);
    if ((request->demangler || request->remarks_only || remark_filter_is_active(request->filter)) &&
        !remark_names_keep(&report->names, request->demangler, request->threads, &err)) {
        complain("%s", err.what);
        return false;
    }
    // Before the filter, which may take away the remarks that tell where a function is defined.
    if (!request->remarks_only)
        ownership_build(&report->ownership, remarks, &request->findings->ownership);
    bool *wanted = remark_filter_choose(request->filter, &report->names);
    if (wanted) {
        // Likewise the remarks that tell why a miss happened, or that it was made good.
        if (!request->remarks_only)
            find(report, request, wanted);
        report->remarks_filtered_out = remark_filter_apply(wanted, remarks);
        free(wanted);
    }
    return true;
}

bool report_build(struct report *report, const struct report_request *request)
{
    report_join(request->dataset, request->threads);
    if (!report_prepare(report, request))
        return false;
    if (!request->remarks_only)
        report_build_views(report, request);
    return true;
}

static bool has_rows(const struct dataset *dataset, enum table_id id)
{
    return table_type_of(id)->segment_count(dataset->tables[id]);
}

// A profile lends them hotness.
bool report_keeps_remarks(const struct dataset *dataset, const struct remark_filter *filter)
{
    return !has_rows(dataset, TABLE_SAMPLES) && !has_rows(dataset, TABLE_INSTRUMENTATION) &&
           !remark_filter_is_active(filter);
}

void report_free(struct report *report)
{
    sheet_list_free(&report->sheets);
    findings_free(&report->findings);
    if (report->ownership.rules)
        ownership_free(&report->ownership);
    remark_names_free(&report->names);
}
