#include "coordinator/site/overview.h"

#include "coordinator/print/sheet_text.h"
#include "coordinator/site/cards.h"
#include "coordinator/site/chart.h"
#include "coordinator/site/hottest.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/page.h"
#include "coordinator/site/sheet_html.h"
#include "proto/base/number.h"
#include "proto/model/problem_table.h"

enum { OPEN_PROBLEMS = 3, MOST_PROBLEMS = 200, TOP_FUNCTIONS = 10 };

static const struct page_link links[] = {
    {"Overview", "#"},      {"Remarks", "#/remarks"},
    {"Files", "#/files"},   {"Functions", "#/functions"},
    {"Tables", "#/tables"},
};

// The script removes this. <noscript> would not show where a server's policy blocks scripts.
static const char script_notice[] =
    "<p class=\"note\" id=\"no-script\">JavaScript is off or blocked, so only this overview is "
    "shown. For remarks, sources and functions, download the report's folder and open "
    "index.html.</p>\n";

static void add_problem_list(struct buffer *out, const struct problem *problems, size_t count)
{
    buffer_add_text(out, "<ul>");
    struct buffer line = {0};
    for (size_t i = 0; i < number_min(count, MOST_PROBLEMS); i++) {
        line.size = 0;
        problem_describe(&problems[i], &line);
        html_add_element(out, "li", NULL, buffer_bytes(&line));
    }
    buffer_free(&line);
    if (count > MOST_PROBLEMS)
        buffer_printf(out, "<li>and %zu more, in report.json</li>", count - MOST_PROBLEMS);
    buffer_add_text(out, "</ul>");
}

// The first few damaged inputs are always in view.
static void add_problems(struct buffer *out, const struct problem *problems, size_t count,
                         bool damaged)
{
    if (!count)
        return;
    buffer_printf(
        out, "<details class=\"banner problems %s\"%s><summary><b>%zu %s input%s</b></summary>",
        damaged ? "bad" : "warn", damaged ? " open" : "", count, damaged ? "damaged" : "skipped",
        count == 1 ? "" : "s");
    size_t first = damaged ? number_min(count, OPEN_PROBLEMS) : count;
    add_problem_list(out, problems, first);
    if (first < count) {
        buffer_printf(out, "<details><summary>%zu more</summary>", count - first);
        add_problem_list(out, problems + first, count - first);
        buffer_add_text(out, "</details>");
    }
    buffer_add_text(out, "</details>\n");
}

static void add_input_problems(struct buffer *out, const struct catalog *catalog,
                               const struct source_tally *sources)
{
    const struct problem_table *table = catalog->report->dataset->tables[TABLE_PROBLEMS];
    size_t damaged = problem_table_damaged(table);
    add_problems(out, table->rows.items, damaged, true);
    if (table->rows.count > damaged)
        add_problems(out, table->rows.items + damaged, table->rows.count - damaged, false);
    for (enum source_status status = SOURCE_MISSING; status < SOURCE_FOUND; status++) {
        struct buffer sentence = {0};
        if (source_tally_describe(sources, status, &sentence))
            html_add_element(out, "p", "banner problems warn", buffer_bytes(&sentence));
        buffer_free(&sentence);
    }
}

static void add_tiles(struct buffer *out, const struct catalog *catalog)
{
    size_t files = 0;
    for (uint32_t id = 0; id < interner_count(&catalog->paths); id++)
        files += catalog->files.items[id].totals.all > 0;
    if (!catalog->totals.all && !report_filtered_out(catalog->report))
        return;
    buffer_add_text(out, "<div class=\"tiles\">");
    page_add_tile(out, "misses to look at", catalog->totals.notable);
    page_add_tile(out, "distinct remarks", catalog->totals.all);
    if (report_filtered_out(catalog->report))
        page_add_tile(out, "left out by filters", report_filtered_out(catalog->report));
    page_add_tile(out, "functions", sheet_total_rows(catalog->functions));
    page_add_tile(out, "files with remarks", files);
    buffer_add_text(out, "</div>\n");
}

// A sheet whose first column is a function, largest first by its chart's column.
struct function_ranking {
    const struct sheet *sheet;
    const char *title, *note;
};

static struct function_ranking choose_ranking(const struct catalog *catalog)
{
    const struct sheet *profile = sheet_list_in_role(&catalog->report->sheets, SHEET_HOT_FUNCTIONS);
    if (profile && sheet_row_count(profile))
        return (struct function_ranking){profile, "Where the time goes",
                                         "Each function's own share of the profile."};
    if (catalog->has_hotness)
        return (struct function_ranking){catalog->functions, "Where the time goes",
                                         "How often each function's hottest remark ran."};
    return (struct function_ranking){catalog->functions, "Where the misses are",
                                     "No profile was given, so these are counts, not time."};
}

static void add_ranked_function(struct buffer *out, const struct catalog *catalog,
                                const struct sheet *sheet, size_t row)
{
    struct bytes name = cell_bytes(*sheet_row(sheet, row));
    struct buffer scratch = {0};
    html_add_function(out, "", (struct function_address){name, sheet_home(sheet, row)},
                      catalog_demangle(catalog, name, &scratch));
    buffer_free(&scratch);
}

static void add_top_functions(struct buffer *out, const struct catalog *catalog)
{
    struct function_ranking ranking = choose_ranking(catalog);
    const struct sheet *sheet = ranking.sheet;
    size_t rows = number_min(sheet_row_count(sheet), TOP_FUNCTIONS);
    size_t column = sheet->layout.chart_column;
    uint64_t largest = chart_largest(sheet, rows);
    if (!largest)
        return;
    buffer_printf(out, "<article class=\"panel ranking hot\"><header><h3>%s</h3>", ranking.title);
    sheet_html_add_link(out, "", sheet);
    buffer_printf(out, "</header><p class=\"note\">%s</p><table>", ranking.note);
    for (size_t row = 0; row < rows && sheet_row(sheet, row)[column].number; row++) {
        buffer_add_text(out, "<tr><td class=\"text\">");
        add_ranked_function(out, catalog, sheet, row);
        buffer_add_text(out, "</td><td class=\"number\">");
        sheet_html_add_cell(out, "", sheet, row, column);
        chart_add_bar(out, sheet_row(sheet, row)[column].number, largest);
        buffer_add_text(out, "</td></tr>\n");
    }
    buffer_add_text(out, "</table></article>\n");
}

// The sheets that have no card of their own.
static struct sheet_list plain_sheets(const struct sheet_list *all)
{
    struct sheet_list plain = {0};
    for (size_t i = 0; i < all->sheets.count; i++)
        if (!cards_show(all->sheets.items[i]))
            array_push(&plain.sheets, all->sheets.items[i]);
    return plain;
}

static void add_sections(struct buffer *out, const struct sheet_list *list)
{
    buffer_add_text(out, "<nav class=\"jump\">");
    for (size_t i = 0; i < list->sheets.count; i++)
        if (sheet_html_opens_section(list, i))
            page_add_section_link(out, list->sheets.items[i]->layout.section);
    buffer_add_text(out, "</nav>\n");
    for (size_t i = 0; i < list->sheets.count; i++)
        if (sheet_html_opens_section(list, i))
            sheet_html_add_section(out, "", list, list->sheets.items[i]->layout.section);
}

// Findings lead; without any, the hottest remarks take their place.
static void add_first_screen(struct buffer *out, const struct catalog *catalog,
                             const struct catalog *hottest_rows, struct optional_number hottest)
{
    buffer_add_text(out, "<div class=\"lead\">\n");
    bool has_findings = cards_add_findings(out, catalog->report);
    if (!has_findings)
        hottest_add(out, hottest_rows, hottest);
    buffer_add_text(out, "<aside>");
    add_top_functions(out, catalog);
    add_tiles(out, catalog);
    buffer_add_text(out, "</aside></div>\n");
    if (has_findings)
        hottest_add(out, hottest_rows, hottest);
}

void overview_write(const struct catalog *catalog, const struct source_tally *sources,
                    const struct catalog *hottest_rows, struct optional_number hottest,
                    const char *stamp, struct output_folder *folder)
{
    struct buffer out = {0};
    char *script = memory_printf("site/site.js?%s", stamp);
    page_begin(&out, &(struct page){"optmill report", links, COUNT_OF(links), script});
    free(script);
    buffer_add_text(&out, script_notice);
    cards_add_verdict(&out, catalog->report);
    add_input_problems(&out, catalog, sources);
    add_first_screen(&out, catalog, hottest_rows, hottest);
    struct sheet_list plain = plain_sheets(&catalog->report->sheets);
    add_sections(&out, &plain);
    array_free(&plain.sheets);
    page_end(&out);
    output_folder_write(folder, "index.html", buffer_bytes(&out));
    buffer_free(&out);
}
