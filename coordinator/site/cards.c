#include "coordinator/site/cards.h"

#include "coordinator/site/chart.h"
#include "coordinator/site/diff_page.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/sheet_html.h"

enum { OPEN_FINDINGS = 2 };

bool cards_show(const struct sheet *sheet)
{
    return sheet->layout.role == SHEET_VERDICT || sheet->layout.role == SHEET_FINDINGS;
}

void cards_add_verdict(struct buffer *out, const struct report *report)
{
    if (!report->comparison)
        return;
    diff_begin_html_verdict(report->comparison, DIFF_PAGE, out);
    for (size_t i = 0; i < report->sheets.sheets.count; i++) {
        const struct sheet *sheet = report->sheets.sheets.items[i];
        if (sheet->layout.role == SHEET_VERDICT && sheet_html_is_brief(sheet))
            sheet_html_add(out, "", sheet, sheet->layout.brief_rows);
    }
    buffer_add_text(out,
                    "<a class=\"all\" href=\"" DIFF_PAGE "\">All that changed</a></section>\n");
}

struct finding_row {
    const struct sheet *sheet;
    size_t row;
};

static struct cell field(struct finding_row finding, const char *key)
{
    size_t column = sheet_column_named(finding.sheet, key);
    return column < finding.sheet->layout.column_count
               ? sheet_row(finding.sheet, finding.row)[column]
               : cell_blank();
}

// Nothing for a field that is blank or 0.
static void add_field(struct buffer *out, struct finding_row finding, const char *key,
                      const char *before, const char *after)
{
    if (!field(finding, key).number)
        return;
    buffer_add_text(out, before);
    sheet_html_add_cell(out, "", finding.sheet, finding.row,
                        sheet_column_named(finding.sheet, key));
    buffer_add_text(out, after);
}

static void add_prose_field(struct buffer *out, struct finding_row finding, const char *key,
                            const char *tag)
{
    buffer_printf(out, "<%s class=\"%s\">", tag, key);
    html_add_prose(out, cell_bytes(field(finding, key)));
    buffer_printf(out, "</%s>", tag);
}

static void add_weight(struct buffer *out, struct finding_row finding)
{
    if (field(finding, "share").text)
        return;
    buffer_add_text(out, "<span class=\"number hot\">");
    if (field(finding, "time_share").text)
        add_field(out, finding, "hotness", "<span title=\"Hotness\">", "</span>");
    else
        add_field(out, finding, "time_share", "<span>", " of the time</span>");
    chart_add_bar(out, field(finding, "share").number, cell_share(1, 1).number);
    buffer_add_text(out, "</span>");
}

static void add_finding(struct buffer *out, struct finding_row finding)
{
    buffer_printf(out, "<li value=\"%zu\"><details class=\"finding\"%s><summary>", finding.row + 1,
                  finding.row < OPEN_FINDINGS ? " open" : "");
    add_prose_field(out, finding, "title", "h3");
    add_weight(out, finding);
    buffer_add_text(out, "</summary>");
    add_prose_field(out, finding, "explanation", "p");
    add_field(out, finding, "evidence", "<p class=\"evidence\">", "</p>");
    add_prose_field(out, finding, "advice", "p");
    buffer_add_text(out, "</details><div class=\"facts\">");
    add_field(out, finding, "cause", "<span class=\"tag\">", "</span>");
    add_field(out, finding, "file", "", "");
    add_field(out, finding, "function", "", "");
    if (field(finding, "count").number > 1 && field(finding, "file").number) {
        sheet_html_begin_details_link(out, "", finding.sheet, finding.row,
                                      sheet_column_named(finding.sheet, "finding"));
        add_field(out, finding, "count", "", " places</a>");
    }
    buffer_add_text(out, "</div></li>\n");
}

bool cards_add_findings(struct buffer *out, const struct sheet_list *list)
{
    const struct sheet *sheet = sheet_list_in_role(list, SHEET_FINDINGS);
    if (!sheet || !sheet_row_count(sheet))
        return false;
    buffer_add_text(out,
                    "<article class=\"panel\" id=\"findings\"><header><h1>What to fix first</h1>");
    sheet_html_add_link(out, "", sheet);
    buffer_add_text(out, "</header><p class=\"note\">");
    html_add_prose(out, bytes_of(sheet->layout.note ? sheet->layout.note : ""));
    buffer_add_text(out, "</p><ol class=\"findings\">\n");
    for (struct finding_row finding = {sheet, 0}; finding.row < sheet_row_count(sheet);
         finding.row++)
        if (field(finding, "leads").number)
            add_finding(out, finding);
    buffer_add_text(out, "</ol></article>\n");
    return true;
}
