// The bar chart of `locstats --draw-plot` and `--compare`.
#include "coordinator/llvm/location_histogram.h"
#include "coordinator/site/markup.h"
#include "proto/base/utf8.h"

#include <inttypes.h>

enum {
    WIDTH = 1080,
    HEIGHT = 560,
    LEFT = 100,
    TOP = 120,
    BOTTOM = 500,
    SLOT = 80, // the width of a bucket
    BARS = 68, // of its bars together
};

static const char *const colours[] = {"#3b6fb6", "#e08a1e"};

// The distance between grid lines: 1, 2 or 5 times a power of ten, giving at most five.
static uint64_t grid_step(uint64_t largest)
{
    for (uint64_t power = 1;; power *= 10)
        for (uint64_t times = 1; times <= 5; times += times == 2 ? 3 : 1)
            if (number_divide_up(largest, 5) <= power * times)
                return power * times;
}

static void add_axes(struct buffer *out, uint64_t step, uint64_t lines)
{
    for (uint64_t i = 0; i <= lines; i++) {
        uint64_t y = BOTTOM - (BOTTOM - TOP) * i / lines;
        buffer_printf(out,
                      "<path d=\"M%d %" PRIu64 "h%d\" stroke=\"#ddd\"/>\n"
                      "<text x=\"%d\" y=\"%" PRIu64 "\" text-anchor=\"end\">%" PRIu64 "</text>\n",
                      LEFT, y, SLOT * LOCATION_BUCKETS, LEFT - 8, y + 4, number_multiply(step, i));
    }
    for (int i = 0; i < LOCATION_BUCKETS; i++)
        buffer_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                      LEFT + SLOT * i + SLOT / 2, BOTTOM + 18, location_bucket_label((size_t)i));
    buffer_printf(out,
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">share of the scope that has a "
                  "location</text>\n<text transform=\"translate(24 %d) rotate(-90)\" "
                  "text-anchor=\"middle\">variables</text>\n",
                  LEFT + SLOT * LOCATION_BUCKETS / 2, BOTTOM + 44, (TOP + BOTTOM) / 2);
}

static void add_legend(struct buffer *out, const struct location_summary *summary, int series)
{
    int y = 62 + 22 * series;
    buffer_printf(out,
                  "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>\n"
                  "<text x=\"%d\" y=\"%d\">",
                  LEFT, y - 11, colours[series], LEFT + 18, y);
    struct buffer label = {0};
    utf8_add_printable(&label, bytes_of(summary->label));
    html_add_text(out, buffer_bytes(&label));
    buffer_free(&label);
    buffer_printf(out, ": %" PRIu64 " variables, PC ranges covered: %u%%</text>\n",
                  summary->processed,
                  location_percent(summary->covered_bytes, summary->scope_bytes));
}

static void add_bars(struct buffer *out, const struct location_summary *summary, int series,
                     int series_count, double scale)
{
    int width = BARS / series_count;
    for (int i = 0; i < LOCATION_BUCKETS; i++) {
        int x = LEFT + SLOT * i + (SLOT - BARS) / 2 + width * series;
        double height = scale * (double)summary->buckets[i];
        buffer_printf(out,
                      "<rect x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\" fill=\"%s\"/>\n"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"middle\" font-size=\"10\">%" PRIu64
                      "</text>\n",
                      x, BOTTOM - height, width, height, colours[series], x + width / 2,
                      BOTTOM - height - 4, summary->buckets[i]);
    }
}

void location_summary_plot(const struct location_summary *summaries, size_t count,
                           struct buffer *out)
{
    uint64_t largest = 1;
    for (size_t series = 0; series < count; series++)
        for (size_t i = 0; i < LOCATION_BUCKETS; i++)
            largest = number_max(largest, summaries[series].buckets[i]);
    uint64_t step = grid_step(largest), lines = number_divide_up(largest, step);
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" "
                  "font-family=\"sans-serif\" font-size=\"12\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
                  "<text x=\"%d\" y=\"34\" font-size=\"20\">Debug Location Statistics</text>\n",
                  WIDTH, HEIGHT, LEFT);
    add_axes(out, step, lines);
    for (int series = 0; series < (int)count && series < (int)COUNT_OF(colours); series++) {
        add_legend(out, &summaries[series], series);
        add_bars(out, &summaries[series], series, (int)count,
                 (BOTTOM - TOP) / ((double)step * (double)lines));
    }
    buffer_add_text(out, "</svg>\n");
}
