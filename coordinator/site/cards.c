#include "coordinator/site/cards.h"

#include "coordinator/print/sheet_text.h"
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

// Each of the named places, "PATH:LINE", stands in the evidence without its folder.
static void add_evidence(struct buffer *out, struct finding_row finding)
{
    struct bytes text = cell_bytes(field(finding, "evidence"));
    if (!text.size)
        return;
    buffer_add_text(out, "<p class=\"evidence\">");
    for (struct bytes places = cell_bytes(field(finding, "named_places")); places.size;) {
        const char *end = bytes_find(places, BYTES("\t"));
        struct bytes place = end ? bytes_between(places.data, end) : places;
        places = bytes_after(places, place.size + 1);
        struct bytes label = path_name(place);
        const char *at = bytes_find(text, label), *colon = memrchr(place.data, ':', place.size);
        uint64_t line;
        if (!at || !colon ||
            !bytes_to_uint(bytes_between(colon + 1, place.data + place.size), &line))
            continue;
        html_add_text(out, bytes_between(text.data, at));
        html_begin_source_link(out, "", bytes_between(place.data, colon), line, NULL);
        html_add_text(out, label);
        buffer_add_text(out, "</a>");
        text = bytes_between(at + label.size, text.data + text.size);
    }
    html_add_text(out, text);
    buffer_add_text(out, "</p>");
}

// What a finding on compile time counts is compiles.
static void add_count(struct buffer *out, struct finding_row finding)
{
    uint64_t count = field(finding, "count").number;
    if (count < 2 || !field(finding, "file").number)
        return;
    if (bytes_equal(cell_bytes(field(finding, "cause")), BYTES("slow-header"))) {
        buffer_add_text(out, "<a class=\"drill\" href=\"#/table?name=include_chains&amp;key=header"
                             "&amp;value=");
        html_add_url_value(out, cell_bytes(field(finding, "file")));
        add_field(out, finding, "count", "\">included ", " times</a>");
        return;
    }
    sheet_html_begin_details_link(out, "", finding.sheet, finding.row,
                                  sheet_column_named(finding.sheet, "finding"));
    if (field(finding, "listed").number < count)
        add_field(out, finding, "listed", "", " of ");
    add_field(out, finding, "count", "", " places</a>");
}

static void add_finding(struct buffer *out, struct finding_row finding)
{
    buffer_printf(out, "<li value=\"%zu\"><details class=\"finding\"%s><summary>", finding.row + 1,
                  finding.row < OPEN_FINDINGS ? " open" : "");
    add_prose_field(out, finding, "title", "h3");
    add_weight(out, finding);
    buffer_add_text(out, "</summary>");
    add_prose_field(out, finding, "explanation", "p");
    add_evidence(out, finding);
    add_prose_field(out, finding, "advice", "p");
    buffer_add_text(out, "</details><div class=\"facts\">");
    add_field(out, finding, "cause", "<span class=\"tag\">", "</span>");
    add_field(out, finding, "file", "", "");
    add_field(out, finding, "function", "", "");
    add_count(out, finding);
    buffer_add_text(out, "</div></li>\n");
}

static void add_link_to_all(struct buffer *out, const struct sheet *sheet, uint64_t left_out)
{
    if (!left_out) {
        sheet_html_add_link(out, "", sheet);
        return;
    }
    buffer_printf(out, "<a class=\"all\" href=\"#/table?name=%s\">", sheet->layout.name);
    format_number(out, COLUMN_COUNT, sheet_row_count(sheet));
    buffer_add_text(out, " of ");
    format_number(out, COLUMN_COUNT, sheet_row_count(sheet) + left_out);
    buffer_add_text(out, "</a>");
}

bool cards_add_findings(struct buffer *out, const struct report *report)
{
    const struct sheet *sheet = sheet_list_in_role(&report->sheets, SHEET_FINDINGS);
    if (!sheet || !sheet_row_count(sheet))
        return false;
    buffer_add_text(out,
                    "<article class=\"panel\" id=\"findings\"><header><h1>What to fix first</h1>");
    add_link_to_all(out, sheet, report->findings.left_out);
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
