// The history's page: a chart for each figure, the losses, and the nights. It needs no script.
#include "coordinator/site/history_page.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/diff/history_report.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/page.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"

enum { WIDTH = 400, HEIGHT = 132, LEFT = 62, TOP = 10, BOTTOM = 110, LONGEST_AXIS_LABEL = 24 };
enum { MOST_LOSSES = 300, MOST_DOTS = 60 };

// A metric's totals, or for METRIC_COUNT the outstanding losses.
struct series {
    const struct history *history;
    enum metric metric;
    const char *title;
    enum column_type type;
    uint64_t low, high;
};

static bool value_on(const struct series *series, size_t index, uint64_t *value)
{
    const struct night *night = &series->history->nights.items[index];
    *value = series->metric == METRIC_COUNT ? night->outstanding : night->totals[series->metric];
    return series->metric == METRIC_COUNT || night->known[series->metric];
}

static double slot_width(const struct series *series)
{
    return (double)(WIDTH - LEFT) / (double)series->history->nights.count;
}

static double x_of(const struct series *series, size_t night)
{
    return LEFT + slot_width(series) * ((double)night + 0.5);
}

static double y_of(const struct series *series, uint64_t value)
{
    double span = (double)(series->high - series->low);
    return BOTTOM - (BOTTOM - TOP) * (span > 0 ? (double)(value - series->low) / span : 0.5);
}

static void begin_step_link(struct buffer *out, size_t base, size_t night, size_t rank)
{
    struct arena arena = {0};
    buffer_printf(out, "<a href=\"%s", history_step_page(&arena, base, night));
    if (rank)
        buffer_printf(out, "#lost-%zu", rank);
    buffer_add_text(out, "\">");
    arena_free(&arena);
}

static void add_level(struct buffer *out, const struct series *series, uint64_t value)
{
    double y = y_of(series, value);
    buffer_printf(out,
                  "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>"
                  "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">",
                  LEFT, WIDTH, y, y, LEFT - 6, y + 3);
    format_number(out, series->type, value);
    buffer_add_text(out, "</text>");
}

// A long path keeps its end, which is where nights differ.
static void add_axis_label(struct buffer *out, const char *label, int x, const char *anchor)
{
    struct buffer valid = {0};
    utf8_add_printable(&valid, bytes_of(label));
    struct bytes text = buffer_bytes(&valid);
    size_t length = utf8_length(text), cut = length - number_min(length, LONGEST_AXIS_LABEL);
    buffer_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s", x, HEIGHT - 4, anchor,
                  cut ? "…" : "");
    html_add_text(out, bytes_after(text, utf8_prefix(text, cut).size));
    buffer_add_text(out, "</text>");
    buffer_free(&valid);
}

static void add_point(struct buffer *out, const struct series *series, size_t index, uint64_t value)
{
    const struct night *night = &series->history->nights.items[index];
    const char *tone = night->worst_loss ? "bad" : night->incomplete ? "warn" : "";
    if (index)
        begin_step_link(out, index - 1, index, 0);
    buffer_printf(out, "<g class=\"%s\"><title>", tone);
    html_add_text(out, bytes_of(night->label));
    buffer_add_text(out, ": ");
    format_number(out, series->type, value);
    if (night->worst_loss) {
        buffer_add_byte(out, '\n');
        html_add_text(out, bytes_of(night->worst_loss));
    }
    double x = x_of(series, index), width = slot_width(series);
    buffer_printf(out, "</title><rect x=\"%.1f\" width=\"%.1f\" height=\"%d\"/>", x - width / 2,
                  width, BOTTOM + TOP / 2);
    if (*tone || series->history->nights.count <= MOST_DOTS)
        buffer_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>", x, y_of(series, value));
    buffer_add_text(out, index ? "</g></a>" : "</g>");
}

static void add_chart(struct buffer *out, struct series series)
{
    const struct night *nights = series.history->nights.items;
    size_t count = series.history->nights.count;
    uint64_t value, last = 0;
    series.low = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        if (value_on(&series, i, &value)) {
            series.low = number_min(series.low, value);
            series.high = number_max(series.high, last = value);
        }
    }
    if (series.low > series.high)
        return;
    buffer_printf(out, "<article class=\"panel\"><header><h3>%s</h3><b>", series.title);
    format_number(out, series.type, last);
    buffer_printf(out, "</b></header><svg class=\"trend\" viewBox=\"0 0 %d %d\">", WIDTH, HEIGHT);
    add_level(out, &series, series.low);
    if (series.high > series.low)
        add_level(out, &series, series.high);
    add_axis_label(out, nights[0].label, LEFT, "start");
    if (count > 1)
        add_axis_label(out, nights[count - 1].label, WIDTH, "end");
    buffer_add_text(out, "<path d=\"");
    bool joined = false;
    for (size_t i = 0; i < count; i++) {
        bool known = value_on(&series, i, &value);
        if (known)
            buffer_printf(out, "%c%.1f %.1f", joined ? 'L' : 'M', x_of(&series, i),
                          y_of(&series, value));
        joined = known;
    }
    buffer_add_text(out, "\"/>");
    for (size_t i = 0; i < count; i++)
        if (value_on(&series, i, &value))
            add_point(out, &series, i, value);
    buffer_add_text(out, "</svg></article>\n");
}

static void add_charts(struct buffer *out, const struct history *history)
{
    page_begin_section(out, "Trends");
    buffer_add_text(out, "<p class=\"note\">Each point leads to what changed that night. A filled "
                         "point is a night with a loss; a dashed one lacks inputs.</p>"
                         "<div class=\"trends\">\n");
    add_chart(out, (struct series){history, METRIC_COUNT, "Optimizations lost and still open",
                                   .type = COLUMN_COUNT});
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_chart(out, (struct series){history, metric, metric_words_of(metric)->total_title,
                                       .type = metric_words_of(metric)->total_type});
    buffer_add_text(out, "</div>\n");
    page_end_section(out);
}

static void add_night_cell(struct buffer *out, const struct history *history, size_t base,
                           size_t night, size_t rank)
{
    buffer_add_text(out, "<td class=\"path\">");
    if (night)
        begin_step_link(out, base, night, rank);
    html_add_text(out, bytes_of(history->nights.items[night].label));
    buffer_add_text(out, night ? "</a></td>" : "</td>");
}

static void add_number_cell(struct buffer *out, bool known, uint64_t number)
{
    buffer_add_text(out, "<td class=\"number\">");
    if (known)
        format_number(out, COLUMN_COUNT, number);
    buffer_add_text(out, "</td>");
}

static void begin_table(struct buffer *out, const char *title, const char *headings)
{
    page_begin_section(out, title);
    buffer_printf(out, "<div class=\"panel scroll\"><table><thead><tr>%s</tr></thead><tbody>\n",
                  headings);
}

static void end_table(struct buffer *out)
{
    buffer_add_text(out, "</tbody></table></div>\n");
    page_end_section(out);
}

static void add_losses(struct buffer *out, const struct history *history)
{
    begin_table(
        out, "Losses",
        "<th>What</th><th>Where</th><th class=\"number\">Places</th>"
        "<th class=\"number\">Hotness</th><th>First night</th><th>Closed</th><th>Because</th>");
    for (size_t i = 0; i < number_min(history->losses.count, MOST_LOSSES); i++) {
        const struct past_loss *loss = &history->losses.items[i];
        buffer_add_text(out, "<tr>");
        html_add_element(out, "td", "text", loss->title);
        buffer_add_text(out, "<td>");
        if (loss->file.size)
            html_add_place(out, NULL, loss->file, loss->line);
        buffer_add_text(out, "</td>");
        add_number_cell(out, true, loss->count);
        add_number_cell(out, loss->hotness, loss->hotness);
        add_night_cell(out, history, loss->base, loss->night, loss->rank);
        if (loss->closed == NEVER)
            buffer_printf(out, "<td><span class=\"kind missed\">%s</span></td>",
                          loss->outstanding < loss->count ? "in part" : "not yet");
        else
            add_night_cell(out, history, loss->closed - 1, loss->closed, 0);
        html_add_element(out, "td", "text",
                         bytes_of(loss->closed_because ? loss->closed_because : ""));
        buffer_add_text(out, "</tr>\n");
    }
    if (history->losses.count > MOST_LOSSES)
        buffer_printf(
            out, "<tr><td class=\"quiet\" colspan=\"7\">and %zu more, in history.json</td></tr>",
            history->losses.count - MOST_LOSSES);
    end_table(out);
}

static void add_nights(struct buffer *out, const struct history *history)
{
    begin_table(out, "Nights",
                "<th>Night</th><th class=\"number\">Lost</th><th class=\"number\">Gained</th>"
                "<th class=\"number\">Changed</th><th>Worst loss</th>");
    for (size_t i = history->nights.count; i--;) {
        const struct night *night = &history->nights.items[i];
        buffer_add_text(out, "<tr>");
        add_night_cell(out, history, i - 1, i, 0);
        for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
            add_number_cell(out, i, night->changes[kind]);
        buffer_add_text(out, "<td class=\"text\">");
        if (night->incomplete)
            buffer_add_text(out, "<span class=\"kind warn\">inputs are missing or damaged</span> ");
        if (night->worst_loss)
            html_add_text(out, bytes_of(night->worst_loss));
        buffer_add_text(out, "</td></tr>\n");
    }
    end_table(out);
}

void history_print_html(const struct history *history, struct buffer *out)
{
    static const struct page_link trends = {"Trends", "#s-trends"},
                                  losses = {"Losses", "#s-losses"},
                                  nights = {"Nights", "#s-nights"};
    bool any_loss = history->losses.count > 0;
    const struct page_link links[] = {trends, any_loss ? losses : nights, nights};
    page_begin(out, &(struct page){"optmill history", links, COUNT_OF(links) - !any_loss, NULL});
    add_charts(out, history);
    if (any_loss)
        add_losses(out, history);
    add_nights(out, history);
    page_end(out);
}
