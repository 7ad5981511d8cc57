// A comparison as one page that needs no script.
#include "coordinator/site/diff_page.h"

#include "coordinator/analysis/diff/metric_words.h"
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
    const char *page; // where the rows are: "" for this page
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

// Those that a rule fired on, or would have, are all shown if the sheet has them.
static size_t rows_shown(const struct metric_change *change)
{
    size_t marked = 0;
    const struct shift_mark *marks = change->shifts.marks;
    for (size_t i = 0; marks && i < shifts_count(&change->shifts); i++)
        marked += marks[i].fired || marks[i].suppressed;
    return number_max(MOST_ROWS, number_min(marked, SUMMARY_MOST_SHIFTS));
}

static size_t row_of_total(const struct metric_diff *metrics, enum metric metric)
{
    size_t row = 0;
    for (enum metric earlier = 0; earlier < metric; earlier++)
        row +=
            metrics->metrics[earlier].has_total && metric_is_compared(&metrics->metrics[earlier]);
    return row;
}

// Opens an <a>, unless the page does not have the breach's row.
static bool begin_breach_link(struct printer *printer, const struct breach *breach)
{
    const struct comparison *comparison = printer->comparison;
    const char *list = change_kind_name(CHANGE_LOST);
    size_t row, rows = MOST_CAUSES;
    if (breach->cause_plus_one) {
        row = breach->cause_plus_one - 1;
    } else {
        enum metric metric = breach->rule->type->metric;
        const struct metric_change *change = &comparison->metrics.metrics[metric];
        list = breach->shift_plus_one ? metric_words_of(metric)->key : TOTALS_SHEET;
        row = breach->shift_plus_one
                  ? summary_row_of_shift(&change->shifts, breach->shift_plus_one - 1)
                  : row_of_total(&comparison->metrics, metric);
        rows = metric_is_compared(change) ? rows_shown(change) : 0;
    }
    if (row < rows)
        buffer_printf(printer->out, "<a href=\"%s#%s-%zu\">", printer->page, list, row + 1);
    return row < rows;
}

static void add_rules(struct printer *printer)
{
    const struct gate *gate = &printer->comparison->gate;
    struct buffer *out = printer->out;
    for (size_t i = 0; i < gate->results.count; i++) {
        const struct rule_result *result = &gate->results.items[i];
        size_t count = result->breaches + result->covered;
        buffer_add_text(out, "<li>");
        summary_add_rule(&printer->text, result);
        add_element(printer, result->status == RULE_HELD && !result->idle_glob ? "span" : "b",
                    NULL);
        buffer_add_text(out, "<ul>");
        struct breach_walk walk = breaches_of(printer->comparison, i, MOST_ROWS);
        for (const struct breach *breach; (breach = breaches_next(&walk));) {
            buffer_add_text(out, breach->suppressed ? "<li class=\"quiet\">" : "<li>");
            bool linked = begin_breach_link(printer, breach);
            if (breach->file.size)
                html_add_place(out, NULL, breach->file, breach->line);
            buffer_add_byte(out, ' ');
            summary_add_breach(&printer->text, breach);
            add_element(printer, "span", NULL);
            buffer_add_text(out, linked ? "</a></li>" : "</li>");
        }
        add_remainder(out, "li", count, MOST_ROWS);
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

static void add_notes(struct printer *printer)
{
    const struct comparison *comparison = printer->comparison;
    if (!comparison->notes.count)
        return;
    buffer_printf(printer->out, "<details class=\"gaps\"%s><summary>Notes: %zu</summary><ul>",
                  comparison->notes.count <= OPEN_CAUSES ? " open" : "", comparison->notes.count);
    for (size_t i = 0; i < number_min(comparison->notes.count, MOST_LISTED); i++)
        html_add_element(printer->out, "li", NULL, bytes_of(comparison->notes.items[i]));
    add_remainder(printer->out, "li", comparison->notes.count, MOST_LISTED);
    buffer_add_text(printer->out, "</ul></details>\n");
}

void diff_begin_html_verdict(const struct comparison *comparison, const char *page,
                             struct buffer *out)
{
    struct printer *printer = &(struct printer){comparison, .out = out, .page = page};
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
    add_notes(printer);
    buffer_free(&printer->text);
}

static void add_commits(struct printer *printer, const struct commit_list *commits)
{
    if (!commits->count)
        return;
    buffer_add_text(printer->out, "<h4>Commits that touched this code</h4><ul class=\"commits\">");
    for (size_t i = 0; i < number_min(commits->count, MOST_ROWS); i++) {
        summary_add_commit(&printer->text, &commits->items[i]);
        add_element(printer, "li", NULL);
    }
    add_remainder(printer->out, "li", commits->count, MOST_ROWS);
    buffer_add_text(printer->out, "</ul>");
}

// An edit to the callee is the usual reason for a change in inlining.
static void add_callee(struct printer *printer, const struct change *change)
{
    if (!change->sides[OLD].callee_home.line || !change->sides[NEW].callee_home.line)
        return;
    struct excerpt_side sides[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        sides[side] = (struct excerpt_side){change->sides[side].callee_home.file,
                                            .line = change->sides[side].callee_home.line};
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
    if (change->fired)
        html_add_element(out, "span", "kind missed", BYTES("fired"));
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
    size_t spent = 0, fired = 0;
    struct cause_walk walk = causes_of(list, MOST_CAUSES);
    for (const struct change_cause *cause; (cause = causes_next(&walk));) {
        buffer_printf(out, "<details class=\"panel cause\" id=\"%s-%zu\"%s><summary>",
                      change_kind_name(kind), cause->rank + 1,
                      kind == CHANGE_LOST && (cause->rank < OPEN_CAUSES ||
                                              (cause->first.fired && fired++ < MOST_ROWS))
                          ? " open"
                          : "");
        html_add_element(out, "h3", NULL, cause->title);
        summary_add_extent(&printer->text, cause);
        add_element(printer, "span", "number");
        html_add_element(out, "span", "reason", cause->first.reason);
        buffer_add_text(out, "</summary>");
        add_commits(printer, &cause->commits);
        add_callee(printer, &cause->first);
        size_t shown = number_min(cause->count, spent < PLACE_BUDGET ? MOST_PLACES : 1);
        const struct change *change;
        for (size_t j = 0; j < shown && (change = changes_next(&walk)); j++) {
            if (j == FIRST_PLACES)
                buffer_printf(out, "<details class=\"rest\"><summary>%zu more</summary>",
                              cause->count - j);
            add_place(printer, change, j == 0, kind);
        }
        add_remainder(out, "p", cause->count, shown);
        buffer_add_text(out, shown > FIRST_PLACES ? "</details></details>\n" : "</details>\n");
        spent += shown;
    }
    add_remainder(out, "p", list->cause_count, MOST_CAUSES);
    page_end_section(out);
}

static void add_figures(struct printer *printer, const struct sheet_list *list)
{
    page_begin_section(printer->out, "Figures");
    buffer_add_text(printer->out, "<div class=\"panels figures\">\n");
    // The totals come first, and then each metric's shifts.
    for (size_t i = 0; i < list->sheets.count; i++)
        if (sheet_row_count(list->sheets.items[i]))
            sheet_html_add(printer->out, NULL, list->sheets.items[i],
                           i ? rows_shown(&printer->comparison->metrics.metrics[i - 1])
                             : MOST_ROWS);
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
                       shifts_count(&comparison->metrics.metrics[METRIC_COUNTERS].shifts);

    page_begin(out, &(struct page){"optmill diff", links, link_count, NULL});
    diff_begin_html_verdict(comparison, "", out);
    buffer_add_text(out, "</section>\n");
    buffer_add_text(out, "<nav class=\"jump\">");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        if (lists[kind].cause_count)
            page_add_section_link(out, change_kind_title(kind));
    if (has_figures)
        page_add_section_link(out, "Figures");
    buffer_add_text(out, "</nav>\n");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        if (lists[kind].cause_count)
            add_changes(&printer, kind);
    if (has_figures)
        add_figures(&printer, &figures);
    page_end(out);

    sheet_list_free(&figures);
    excerpts_free(&printer.excerpts);
    buffer_free(&printer.text);
}
