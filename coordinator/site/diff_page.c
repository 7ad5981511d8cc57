// A comparison as one page that needs no script.
#include "coordinator/site/diff_page.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/diff/summary.h"
#include "coordinator/site/excerpts.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/sheet_html.h"
#include "proto/base/number.h"

enum {
    MOST_CAUSES = 150,  // in each list
    MOST_PLACES = 50,   // of each cause
    PLACE_BUDGET = 400, // once a list has shown this many, each further cause shows one
    FIRST_PLACES = 6,   // the others are folded
    OPEN_CAUSES = 3,
    MOST_LISTED = 50,
    MOST_ROWS = 15,
    LINES_AFTER_PLACE = 3,
    LINES_OF_CALLEE = 8,
};

struct printer {
    const struct comparison *comparison;
    struct excerpts excerpts;
    struct buffer *out;
    struct buffer text;
};

// Writes and empties the printer's text.
static void add_element(struct printer *printer, const char *tag, const char *classes)
{
    html_add_element(printer->out, tag, classes, buffer_bytes(&printer->text));
    printer->text.size = 0;
}

static void add_remainder(struct buffer *out, const char *tag, size_t count, size_t shown)
{
    if (count > shown)
        buffer_printf(out, "<%s class=\"note\">and %zu more, in diff.json</%s>", tag, count - shown,
                      tag);
}

static void add_rules(struct printer *printer)
{
    const struct gate *gate = &printer->comparison->gate;
    struct buffer *out = printer->out;
    for (size_t i = 0, first = 0; i < gate->results.count;
         first += gate->results.items[i++].breaches) {
        const struct rule_result *result = &gate->results.items[i];
        buffer_add_text(out, "<li>");
        summary_add_rule(&printer->text, result);
        add_element(printer, result->status == RULE_HELD ? "span" : "b", NULL);
        buffer_add_text(out, "<ul>");
        for (size_t j = 0; j < number_min(result->breaches, MOST_ROWS); j++) {
            const struct breach *breach = &gate->breaches.items[first + j];
            buffer_add_text(out, "<li>");
            if (breach->file.size)
                html_add_place(out, NULL, breach->file, breach->line);
            buffer_add_byte(out, ' ');
            html_add_text(out, bytes_of(breach->message));
            buffer_add_text(out, "</li>");
        }
        add_remainder(out, "li", result->breaches, MOST_ROWS);
        buffer_add_text(out, "</ul></li>\n");
    }
}

static void add_gaps(struct printer *printer)
{
    const struct gaps *gaps = &printer->comparison->gaps;
    if (!gaps->rows.count)
        return;
    buffer_printf(printer->out,
                  "<details class=\"gaps\"%s><summary>Not compared: %zu</summary><ul>",
                  comparison_open_gaps(printer->comparison) ? " open" : "", gaps->rows.count);
    for (size_t i = 0; i < number_min(gaps->rows.count, MOST_LISTED); i++) {
        summary_add_gap(&printer->text, &gaps->rows.items[i]);
        add_element(printer, "li", NULL);
    }
    add_remainder(printer->out, "li", gaps->rows.count, MOST_LISTED);
    buffer_add_text(printer->out, "</ul></details>\n");
}

void diff_begin_html_verdict(const struct comparison *comparison, struct buffer *out)
{
    struct printer *printer = &(struct printer){comparison, .out = out};
    buffer_printf(out, "<section class=\"banner verdict %s\">", summary_tone(comparison));
    summary_add_verdict(&printer->text, comparison);
    add_element(printer, "h2", NULL);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        buffer_add_text(out, side == OLD ? "From " : " to ");
        html_add_element(out, "code", NULL, bytes_of(comparison->builds[side].label));
    }
    buffer_add_text(out, ": ");
    summary_add_counts(out, comparison);
    buffer_add_text(out, "<ul>");
    add_rules(printer);
    for (size_t i = 0; i < comparison->book->suppressions.count; i++) {
        summary_add_suppression(&printer->text, comparison, i);
        add_element(printer, "li", "quiet");
    }
    buffer_add_text(out, "</ul>\n");
    add_gaps(printer);
    buffer_free(&printer->text);
}

// An edit to the callee is the usual reason for a change in inlining.
static void add_callee(struct printer *printer, const struct change *change)
{
    if (!change->sides[OLD].callee_line || !change->sides[NEW].callee_line)
        return;
    struct excerpt_side sides[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        sides[side] = (struct excerpt_side){change->sides[side].callee_file,
                                            .line = change->sides[side].callee_line};
    buffer_add_text(printer->out, "<h4>The callee</h4>");
    excerpts_add(&printer->excerpts, sides, LINES_OF_CALLEE, printer->out);
    buffer_add_text(printer->out, "<h4>Its callers</h4>");
}

static void add_place(struct printer *printer, const struct change *change, bool open,
                      enum change_kind kind)
{
    static const char *const tones[CHANGE_KIND_COUNT][SIDE_COUNT] = {
        {"good", "bad"}, {"bad", "good"}, {"analysis", "warn"}};
    struct buffer *out = printer->out;
    buffer_printf(out, "<details class=\"spot\"%s><summary>", open ? " open" : "");
    short_name_add(&printer->text, change->function);
    add_element(printer, "span", "name");
    if (change->sides[NEW].file.size)
        html_add_place(out, NULL, change->sides[NEW].file, change->sides[NEW].line);
    if (change->suppressed) {
        buffer_printf(&printer->text, "suppressed: %s", change->suppressed);
        add_element(printer, "span", "quiet");
    }
    if (printer->comparison->remarks.has_hotness) {
        format_number(&printer->text, COLUMN_COUNT, change->hotness);
        add_element(printer, "span", "number");
    }
    buffer_add_text(out, "</summary>");
    struct excerpt_side sides[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct change_side *own = &change->sides[side];
        sides[side] = (struct excerpt_side){own->file, own->line,
                                            own->message.size ? own->message
                                                              : BYTES("no remark from this pass"),
                                            tones[kind][side]};
    }
    excerpts_add(&printer->excerpts, sides, LINES_AFTER_PLACE, out);
    buffer_add_text(out, "</details>\n");
}

static void add_changes(struct printer *printer, enum change_kind kind)
{
    const struct change_list *list = &printer->comparison->remarks.lists[kind];
    struct buffer *out = printer->out;
    page_begin_section(out, change_kind_title(kind));
    for (size_t i = 0, spent = 0; i < number_min(list->causes.count, MOST_CAUSES); i++) {
        const struct change_cause *cause = &list->causes.items[i];
        buffer_printf(out, "<details class=\"panel cause\" id=\"%s-%zu\"%s><summary>",
                      change_kind_name(kind), i + 1,
                      kind == CHANGE_LOST && i < OPEN_CAUSES ? " open" : "");
        html_add_element(out, "h3", NULL, cause->title);
        summary_add_extent(&printer->text, cause);
        add_element(printer, "span", "number");
        html_add_element(out, "span", "reason", cause->changes->reason);
        buffer_add_text(out, "</summary>");
        add_callee(printer, cause->changes);
        size_t shown = number_min(cause->count, spent < PLACE_BUDGET ? MOST_PLACES : 1);
        for (size_t j = 0; j < shown; j++) {
            if (j == FIRST_PLACES)
                buffer_printf(out, "<details class=\"rest\"><summary>%zu more</summary>",
                              cause->count - j);
            add_place(printer, &cause->changes[j], j == 0, kind);
        }
        add_remainder(out, "p", cause->count, shown);
        buffer_add_text(out, shown > FIRST_PLACES ? "</details></details>\n" : "</details>\n");
        spent += shown;
    }
    add_remainder(out, "p", list->causes.count, MOST_CAUSES);
    page_end_section(out);
}

static void add_figures(struct printer *printer, const struct sheet_list *list)
{
    page_begin_section(printer->out, "Figures");
    buffer_add_text(printer->out, "<div class=\"panels figures\">\n");
    for (size_t i = 0; i < list->sheets.count; i++)
        if (sheet_row_count(list->sheets.items[i]))
            sheet_html_add(printer->out, NULL, list->sheets.items[i], MOST_ROWS);
    buffer_add_text(printer->out, "</div>\n");
    page_end_section(printer->out);
}

void diff_print_html(const struct comparison *comparison, const struct page_link *links,
                     size_t link_count, struct buffer *out)
{
    struct printer printer = {comparison, {.builds = comparison->builds}, .out = out};
    const struct change_list *lists = comparison->remarks.lists;
    struct sheet_list figures = {0};
    summary_add_figures(&figures, comparison);
    bool has_figures = sheet_html_is_brief(figures.sheets.items[0]) ||
                       comparison->metrics.metrics[METRIC_COUNTERS].shifts.count;

    page_begin(out, &(struct page){"optmill diff", links, link_count, NULL});
    diff_begin_html_verdict(comparison, out);
    buffer_add_text(out, "</section>\n");
    buffer_add_text(out, "<nav class=\"jump\">");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        if (lists[kind].causes.count)
            page_add_section_link(out, change_kind_title(kind));
    if (has_figures)
        page_add_section_link(out, "Figures");
    buffer_add_text(out, "</nav>\n");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        if (lists[kind].causes.count)
            add_changes(&printer, kind);
    if (has_figures)
        add_figures(&printer, &figures);
    page_end(out);

    sheet_list_free(&figures);
    excerpts_free(&printer.excerpts);
    buffer_free(&printer.text);
}
