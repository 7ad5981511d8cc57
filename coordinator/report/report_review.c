// The report as code review takes it: SARIF for annotations, Markdown for a comment.
#include "coordinator/report/report.h"

#include "coordinator/print/markdown.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/report/findings/formats.h"

void report_print_sarif(const struct report *report, struct buffer *out)
{
    struct sarif_writer sarif;
    sarif_open(&sarif, report->sources, report->dataset->tables, out);
    findings_add_to_sarif(report, &sarif);
    sarif_add_problems(&sarif, report->dataset->tables[TABLE_PROBLEMS]);
    sarif_close(&sarif);
}

void report_print_markdown(const struct report *report, struct buffer *out)
{
    if (report->comparison)
        diff_print_markdown(report->comparison, out);
    else
        markdown_add_problems(out, report->dataset->tables[TABLE_PROBLEMS]);
    findings_print_markdown(report, out);
    markdown_fit_comment(out);
}
