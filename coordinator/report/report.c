#include "coordinator/report/report.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/report/told_names.h"
#include "proto/base/parallel.h"

struct building {
    struct report *report;
    const struct report_request *request;
    struct sheet_list *lists; // by view
};

static void tell_namesakes_apart(struct sheet *sheet, const struct remark_table *remarks)
{
    size_t none = sheet->layout.column_count, function = none, file = none;
    for (size_t i = none; i--;) {
        function = column_is_subject(&sheet->layout.columns[i]) ? i : function;
        file = sheet->layout.columns[i].type == COLUMN_SOURCE ? i : file;
    }
    if (function == none || (!remarks->namesakes.count && !sheet->homes.count))
        return;
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        const struct cell *cells = sheet_row(sheet, row);
        struct bytes home = sheet_home(sheet, row);
        const struct remark_namesake *namesake =
            namesake_find(remarks, cell_bytes(cells[function]),
                          home.size || file == none ? home : cell_bytes(cells[file]));
        sheet_set_home(sheet, row, namesake ? remark_string(remarks, namesake->file) : BYTES(""));
    }
}

struct paging {
    const struct remark_table *remarks;
    struct page_sink sink;
};

static bool pass_page_on(void *context, struct sheet *page)
{
    const struct paging *paging = context;
    tell_namesakes_apart(page, paging->remarks);
    return paging->sink.take(paging->sink.context, page);
}

void report_read_pages(const struct report *report, const struct sheet *sheet, size_t rows_per_page,
                       struct page_sink sink)
{
    struct paging paging = {report->remarks.table, sink};
    sheet->read_pages(sheet, rows_per_page, (struct page_sink){pass_page_on, &paging});
}

static struct findings_request findings_request_of(const struct report *report,
                                                   const struct report_request *request)
{
    return (struct findings_request){report->dataset, &report->ownership, &report->remarks,
                                     &report->compiles, request->findings->limit};
}

// The first view shows the findings, which no other needs, so they are ranked meanwhile.
static void build_view(void *context, size_t i)
{
    const struct building *building = context;
    struct report *report = building->report;
    struct findings_request request = findings_request_of(report, building->request);
    if (i == 0 && !report->dataset->board)
        findings_rank(&report->findings, &request);
    if (view_at(i)->build)
        view_at(i)->build(report, &building->lists[i]);
    for (size_t s = 0; s < building->lists[i].sheets.count; s++)
        tell_namesakes_apart(building->lists[i].sheets.items[s], report->remarks.table);
}

void report_conclude(struct report *report, const struct report_request *request)
{
    report->comparison = request->comparison;
    remark_counts_finish(&report->counts, report->dataset->board);
    compile_facts_build(&report->compiles, report->dataset);
    // In a build that is split, ranking runs tasks, which only this thread may do.
    struct findings_request findings = findings_request_of(report, request);
    if (report->dataset->board) {
        findings_rank(&report->findings, &findings);
        told_names_recall_quoted(report);
    }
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

bool report_judge(struct report *report, const struct report_request *request)
{
    *report = (struct report){.dataset = request->dataset, .threads = request->threads};
    const struct remark_table *remarks = request->dataset->tables[TABLE_REMARKS];
    remark_names_init(&report->names, remarks);
    if (!told_names_learn(report, request->demangler))
        return false;
    if (request->remarks_only || remark_filter_is_active(request->filter))
        remark_names_keep(&report->names, request->threads);
    report->remarks = remark_filter_select(request->filter, &report->names);
    if (request->remarks_only)
        return true;
    struct board *board = report->dataset->board;
    ownership_build(&report->ownership, remarks, &request->findings->ownership, board);
    struct findings_request findings = findings_request_of(report, request);
    if (!findings_triage(&report->findings, &findings))
        return false;
    remark_counts_begin(&report->counts, &report->remarks, board);
    return true;
}

bool report_build(struct report *report, const struct report_request *request)
{
    bool ok = report_judge(report, request) && board_meet(request->dataset->board);
    if (ok && !request->remarks_only)
        report_conclude(report, request);
    return ok;
}

void report_free(struct report *report)
{
    free(report->remarks.rows);
    array_free(&report->counts.by_topic);
    sheet_list_free(&report->sheets);
    findings_free(&report->findings);
    compile_facts_free(&report->compiles);
    if (report->ownership.rules)
        ownership_free(&report->ownership);
    array_free(&report->glosses.all);
    remark_names_free(&report->names);
}
