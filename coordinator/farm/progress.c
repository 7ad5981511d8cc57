#include "coordinator/farm/progress.h"

#include "coordinator/print/sheet_text.h"
#include "proto/base/clock.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_US = 100 * 1000, BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

#define ERASE_TO_END "\033[K"

void progress_start(struct progress *progress, uint64_t total_bytes, bool wanted)
{
    const char *terminal = getenv("TERM");
    *progress = (struct progress){
        .enabled = wanted && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .total = number_max(total_bytes, 1),
        .start_us = clock_steady_us(),
    };
    progress->last_us = progress->start_us;
}

bool progress_is_due(const struct progress *progress)
{
    return progress->enabled && clock_steady_us() - progress->last_us >= REDRAW_US;
}

static void describe(const struct progress *progress, uint64_t done, struct buffer *line)
{
    double share = (double)done / (double)progress->total;
    double seconds = (double)(progress->last_us - progress->start_us) / 1e6;
    size_t filled = (size_t)(share * BAR_WIDTH);
    buffer_add_text(line, "[");
    buffer_add_repeated(line, '#', filled);
    buffer_add_repeated(line, '-', BAR_WIDTH - filled);
    buffer_printf(line, "] %3d%% of ", (int)(share * 100));
    format_number(line, COLUMN_BYTES, progress->total);
    if (!done)
        return;
    buffer_add_text(line, ", ");
    format_number(line, COLUMN_BYTES, (uint64_t)((double)done / seconds));
    uint64_t left = (uint64_t)(seconds / share - seconds + 0.999);
    buffer_printf(line, "/s, %" PRIu64 ":%02" PRIu64 " left", left / 60, left % 60);
}

// Frees the line.
static void draw(struct progress *progress, struct buffer *line)
{
    progress->drawn = true;
    // A line that wraps cannot be drawn over.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    line->size = number_min(line->size, window.ws_col ? window.ws_col : USUAL_COLUMNS);
    buffer_add_text(line, ERASE_TO_END);
    file_write(STDERR_FILENO, buffer_bytes(line), &(struct error){0});
    buffer_free(line);
}

void progress_draw(struct progress *progress, uint64_t done_bytes)
{
    progress->last_us = clock_steady_us();
    struct buffer line = {0};
    buffer_add_byte(&line, '\r');
    describe(progress, number_min(done_bytes, progress->total), &line);
    draw(progress, &line);
}

void progress_draw_count(struct progress *progress, uint64_t done, const char *what)
{
    if (!progress->enabled)
        return;
    struct buffer line = {0};
    buffer_printf(&line, "\r%" PRIu64 " of %" PRIu64 " %s", done, progress->total, what);
    draw(progress, &line);
}

void progress_erase(struct progress *progress)
{
    if (progress->drawn)
        file_write(STDERR_FILENO, BYTES("\r" ERASE_TO_END), &(struct error){0});
    progress->drawn = false;
}
