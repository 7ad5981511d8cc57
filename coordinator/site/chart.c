#include "coordinator/site/chart.h"

#include "coordinator/names/demangle.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/sheet_html.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"

enum {
    COLOURS = 8, // classes c0 to c7 in the stylesheet
    MOST_UPRIGHT_BARS = 200,
    MOST_LABELLED_BARS = 16,
    FRAME_HEIGHT = 20,
    DEEPEST_FRAME = 24,
    MOST_FRAMES = 600,
};

static const double NARROWEST_FRAME = 0.3; // percent

static double percent_of(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static uint64_t value_at(const struct sheet *sheet, size_t row)
{
    return sheet_row(sheet, row)[sheet->layout.chart_column].number;
}

uint64_t chart_largest(const struct sheet *sheet, size_t rows)
{
    uint64_t largest = 0;
    for (size_t row = 0; row < rows; row++)
        largest = number_max(largest, value_at(sheet, row));
    return largest;
}

void chart_add_bar(struct buffer *out, uint64_t value, uint64_t largest)
{
    buffer_printf(out,
                  "<svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%.1f%%\" "
                  "height=\"100%%\"/></svg>",
                  percent_of(value, largest));
}

// The first column that is text, or else the first.
static size_t label_column(const struct sheet *sheet)
{
    for (size_t column = 0; column < sheet->layout.column_count; column++)
        if (!column_is_number(&sheet->layout.columns[column]))
            return column;
    return 0;
}

static void add_label(struct buffer *out, const struct sheet *sheet, size_t row)
{
    const struct column *column = &sheet->layout.columns[label_column(sheet)];
    struct cell cell = sheet_row(sheet, row)[label_column(sheet)];
    if (!cell.text) {
        format_number(out, column->type, cell.number);
        return;
    }
    struct buffer readable = {0}, brief = {0};
    if (column_is_symbol(column))
        demangle(cell_bytes(cell), &readable);
    else
        buffer_add(&readable, cell_bytes(cell));
    name_shorten(buffer_bytes(&readable), &brief);
    html_add_text(out, buffer_bytes(&brief));
    buffer_free(&readable);
    buffer_free(&brief);
}

static void add_tooltip(struct buffer *out, const struct sheet *sheet, size_t row)
{
    buffer_add_text(out, "<title>");
    add_label(out, sheet, row);
    buffer_add_text(out, ": ");
    format_number(out, sheet->layout.columns[sheet->layout.chart_column].type,
                  value_at(sheet, row));
    buffer_add_text(out, "</title>");
}

static void add_histogram(struct buffer *out, const struct sheet *sheet)
{
    size_t rows = number_min(sheet_row_count(sheet), MOST_UPRIGHT_BARS);
    size_t label_step = number_divide_up(rows, MOST_LABELLED_BARS);
    uint64_t largest = chart_largest(sheet, rows);
    buffer_add_text(out, "<div class=\"histogram\">");
    for (size_t row = 0; row < rows; row++) {
        double height = percent_of(value_at(sheet, row), largest);
        buffer_add_text(out, "<div><svg>");
        add_tooltip(out, sheet, row);
        buffer_printf(out, "<rect y=\"%.1f%%\" width=\"100%%\" height=\"%.1f%%\"/></svg><span>",
                      100 - height, height);
        if (row % label_step == 0)
            add_label(out, sheet, row);
        buffer_add_text(out, "</span></div>");
    }
    buffer_add_text(out, "</div>\n");
}

// There are only so many colours: the last stands for all remaining rows.
static void add_shares(struct buffer *out, const struct sheet *sheet)
{
    size_t rows = sheet_row_count(sheet), named = rows > COLOURS ? COLOURS - 1 : rows;
    uint64_t total = 0, before = 0;
    for (size_t row = 0; row < rows; row++)
        total = number_add(total, value_at(sheet, row));
    struct buffer legend = {0};
    buffer_add_text(out, "<svg class=\"shares\">");
    for (size_t row = 0; row < number_min(rows, COLOURS); row++) {
        uint64_t value = row < named ? value_at(sheet, row) : total - before;
        buffer_printf(out, "<rect class=\"c%zu\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\">",
                      row, percent_of(before, total), percent_of(value, total));
        buffer_printf(&legend, "<li class=\"c%zu\">", row);
        if (row < named) {
            add_tooltip(out, sheet, row);
            add_label(&legend, sheet, row);
        } else {
            buffer_add_text(&legend, "others");
        }
        buffer_add_text(out, "</rect>");
        buffer_printf(&legend, " <b>%.1f%%</b></li>", percent_of(value, total));
        before = number_add(before, value);
    }
    buffer_printf(out, "</svg><ul class=\"legend\">%s</ul>\n", buffer_text(&legend));
    buffer_free(&legend);
}

static void add_frame(struct buffer *out, const struct sheet *sheet, size_t row, uint64_t depth,
                      double left, double width)
{
    struct cell label = sheet_row(sheet, row)[label_column(sheet)];
    uint64_t colour = label.text ? hash_bytes(cell_bytes(label)) % COLOURS : 0;
    buffer_printf(out, "<svg class=\"c%u\" x=\"%.2f%%\" y=\"%u\" width=\"%.2f%%\" height=\"%d\">",
                  (unsigned)colour, left, (unsigned)depth * FRAME_HEIGHT, width, FRAME_HEIGHT);
    add_tooltip(out, sheet, row);
    buffer_add_text(out, "<rect width=\"100%\" height=\"100%\"/><text x=\"4\" y=\"14\">");
    add_label(out, sheet, row);
    buffer_add_text(out, "</text></svg>\n");
}

static void begin_zoom_link(struct buffer *out, const char *site, const struct sheet *sheet,
                            size_t row)
{
    buffer_add_text(out, "<a href=\"");
    html_add_text(out, bytes_of(site));
    buffer_printf(out, "#/table?name=%s&amp;zoom=%zu\">", sheet->layout.name, row);
}

static void add_flame(struct buffer *out, const char *site, const struct sheet *sheet)
{
    size_t rows = sheet_row_count(sheet), depth_column = sheet_column_named(sheet, "depth");
    if (depth_column == sheet->layout.column_count)
        return;
    uint64_t total = 0, deepest = 0;
    for (size_t row = 0; row < rows; row++)
        if (!sheet_row(sheet, row)[depth_column].number)
            total = number_add(total, value_at(sheet, row));

    struct buffer frames = {0};
    double next_left[DEEPEST_FRAME + 2] = {0}; // by depth
    for (size_t row = 0, drawn = 0; row < rows && drawn < MOST_FRAMES; row++) {
        uint64_t depth = sheet_row(sheet, row)[depth_column].number;
        if (depth > DEEPEST_FRAME)
            continue;
        double left = next_left[depth], width = percent_of(value_at(sheet, row), total);
        next_left[depth] += width;
        next_left[depth + 1] = left;
        if (width < NARROWEST_FRAME)
            continue;
        if (site)
            begin_zoom_link(&frames, site, sheet, row);
        add_frame(&frames, sheet, row, depth, left, width);
        buffer_add_text(&frames, site ? "</a>" : "");
        deepest = number_max(deepest, depth);
        drawn++;
    }
    buffer_printf(out, "<svg class=\"flame\" height=\"%u\">\n%s</svg>\n",
                  (unsigned)(deepest + 1) * FRAME_HEIGHT, buffer_text(&frames));
    buffer_free(&frames);
}

void chart_add(struct buffer *out, const char *site, const struct sheet *sheet)
{
    if (sheet->layout.chart == CHART_HISTOGRAM)
        add_histogram(out, sheet);
    else if (sheet->layout.chart == CHART_SHARES)
        add_shares(out, sheet);
    else if (sheet->layout.chart == CHART_FLAME)
        add_flame(out, site, sheet);
}
