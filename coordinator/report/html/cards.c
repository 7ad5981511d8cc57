#include "coordinator/report/html/cards.h"

#include "coordinator/report/html/chart.h"
#include "coordinator/report/html/markup.h"
#include "coordinator/report/html/sheet_html.h"
#include "coordinator/report/sheet_text.h"
#include "proto/base/number.h"

enum { USUAL_FINDINGS = 10, OPEN_FINDINGS = 3 };

static bool is_verdict(const struct sheet *sheet)
{
    return strcmp(sheet->layout.section, "Verdict") == 0;
}

bool cards_show(const struct sheet *sheet)
{
    return is_verdict(sheet) || strcmp(sheet->layout.name, "findings") == 0;
}

void cards_add_verdict(struct buffer *out, const struct sheet_list *list)
{
    bool any = false;
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        if (!is_verdict(sheet) || !sheet_html_is_brief(sheet))
            continue;
        if (!any)
            buffer_add_text(out, "<section class=\"banner verdict\"><h2>Against the baseline</h2>"
                                 "<div class=\"panels\">\n");
        any = true;
        sheet_html_add(out, "", sheet, sheet->layout.brief_rows);
    }
    if (any)
        buffer_add_text(out, "</div></section>\n");
}

struct finding {
    const struct sheet *sheet;
    size_t row;
};

static struct cell field(struct finding finding, const char *key)
{
    size_t column = sheet_column_named(finding.sheet, key);
    return column < finding.sheet->layout.column_count
               ? sheet_row(finding.sheet, finding.row)[column]
               : cell_blank();
}

// Nothing for a field that is blank or 0.
static void add_field(struct buffer *out, struct finding finding, const char *key,
                      const char *before, const char *after)
{
    if (!field(finding, key).number)
        return;
    buffer_add_text(out, before);
    sheet_html_add_cell(out, "", finding.sheet, finding.row,
                        sheet_column_named(finding.sheet, key));
    buffer_add_text(out, after);
}

static void add_finding(struct buffer *out, struct finding finding, uint64_t hottest,
                        bool estimated)
{
    uint64_t hotness = field(finding, "hotness").number;
    buffer_printf(out, "<li><details class=\"finding\"%s><summary>",
                  finding.row < OPEN_FINDINGS ? " open" : "");
    add_field(out, finding, "title", "<h3>", "</h3>");
    if (hotness) {
        buffer_printf(out, "<span class=\"number hot\" title=\"%s\">%s",
                      estimated ? "Hotness, estimated from a profile" : "Hotness",
                      estimated ? "~" : "");
        format_number(out, COLUMN_COUNT, hotness);
        chart_add_bar(out, hotness, hottest);
        buffer_add_text(out, "</span>");
    }
    buffer_add_text(out, "</summary>");
    add_field(out, finding, "explanation", "<p>", "</p>");
    add_field(out, finding, "advice", "<p class=\"advice\">", "</p>");
    buffer_add_text(out, "</details><div class=\"facts\">");
    add_field(out, finding, "cause", "<span class=\"tag\">", "</span>");
    add_field(out, finding, "file", "", "");
    add_field(out, finding, "function", "", "");
    if (field(finding, "count").number > 1)
        add_field(out, finding, "count", "<span>", " in all</span>");
    buffer_add_text(out, "</div></li>\n");
}

bool cards_add_findings(struct buffer *out, const struct sheet_list *list, uint64_t hottest,
                        bool estimated)
{
    const struct sheet *sheet = sheet_list_find(list, "findings");
    if (!sheet || !sheet_row_count(sheet))
        return false;
    size_t rows = number_min(sheet_row_count(sheet), USUAL_FINDINGS);
    for (size_t row = 0; row < rows; row++)
        hottest = number_max(hottest, field((struct finding){sheet, row}, "hotness").number);
    buffer_add_text(out,
                    "<article class=\"panel\" id=\"findings\"><header><h1>What to fix first</h1>");
    sheet_html_add_link(out, "", sheet);
    buffer_add_text(out, "</header>");
    if (sheet->layout.note)
        html_add_element(out, "p", "note", bytes_of(sheet->layout.note));
    buffer_add_text(out, "<ol class=\"findings\">\n");
    for (size_t row = 0; row < rows; row++)
        add_finding(out, (struct finding){sheet, row}, hottest, estimated);
    buffer_add_text(out, "</ol></article>\n");
    return true;
}
