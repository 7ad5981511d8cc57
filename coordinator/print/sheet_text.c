#include "coordinator/print/sheet_text.h"

#include "coordinator/names/short_name.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"

#include <inttypes.h>

enum { WIDEST_CELL = 72 };

static void add_with_commas(struct buffer *out, uint64_t number)
{
    uint64_t unit = 1;
    while (number / unit >= 1000)
        unit *= 1000;
    buffer_add_decimal(out, number / unit);
    while (unit /= 1000)
        buffer_printf(out, ",%03" PRIu64, number / unit % 1000);
}

static void add_size(struct buffer *out, uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    while (bytes >> 10 * unit >= KIB)
        unit++;
    buffer_printf(out, "%.*f %s", unit > 0, (double)bytes / (double)(UINT64_C(1) << 10 * unit),
                  units[unit]);
}

static void add_duration(struct buffer *out, uint64_t microseconds)
{
    if (microseconds < 1000)
        buffer_printf(out, "%" PRIu64 " µs", microseconds);
    else if (microseconds < 1000000)
        buffer_printf(out, "%.1f ms", (double)microseconds / 1e3);
    else
        buffer_printf(out, "%.2f s", (double)microseconds / 1e6);
}

void format_number(struct buffer *out, enum column_type type, uint64_t number)
{
    switch (type) {
    case COLUMN_HEX:
        buffer_printf(out, "0x%" PRIx64, number);
        break;
    case COLUMN_COUNT:
        add_with_commas(out, number);
        break;
    case COLUMN_BYTES:
        add_size(out, number);
        break;
    case COLUMN_MICROSECONDS:
        add_duration(out, number);
        break;
    case COLUMN_PERCENT:
        buffer_printf(out, "%" PRIu64 ".%02" PRIu64 "%%", number / 100, number % 100);
        break;
    default:
        buffer_add_decimal(out, number);
    }
}

// A path keeps its end, and anything else its start.
static struct bytes fit(struct bytes text, enum column_type type, struct arena *arena)
{
    size_t length = utf8_length(text);
    if (length <= WIDEST_CELL)
        return arena_copy(arena, text);
    if (type == COLUMN_PATH || type == COLUMN_SOURCE) {
        struct bytes end = bytes_after(text, utf8_prefix(text, length - WIDEST_CELL + 1).size);
        return bytes_of(arena_printf(arena, "…%.*s", BYTES_FORMAT(end)));
    }
    return bytes_of(arena_printf(arena, "%.*s…", BYTES_FORMAT(utf8_prefix(text, WIDEST_CELL - 1))));
}

static struct bytes show(const struct column *column, struct cell cell, bool is_last,
                         struct buffer *scratch, struct arena *arena)
{
    scratch->size = 0;
    if (!cell.text)
        format_number(scratch, column->type, cell.number);
    else if (column_is_symbol(column))
        short_name_add(scratch, cell_bytes(cell));
    else
        utf8_add_printable(scratch, cell_bytes(cell));
    // Nothing follows the last column, so its width harms no other.
    return is_last ? arena_copy(arena, buffer_bytes(scratch))
                   : fit(buffer_bytes(scratch), column->type, arena);
}

static void print_line(const struct sheet_layout *layout, const struct bytes *texts,
                       const size_t *widths, struct buffer *out)
{
    for (size_t c = 0; c < layout->column_count; c++) {
        size_t padding = widths[c] - utf8_length(texts[c]);
        bool on_right = column_is_number(&layout->columns[c]);
        buffer_add_repeated(out, ' ', 2 + (on_right ? padding : 0));
        buffer_add(out, texts[c]);
        buffer_add_repeated(out, ' ', on_right || c + 1 == layout->column_count ? 0 : padding);
    }
    while (out->size && out->data[out->size - 1] == ' ')
        out->size--;
    buffer_add_byte(out, '\n');
}

void sheet_print_text(const struct sheet *sheet, size_t rows, struct buffer *out)
{
    const struct sheet_layout *layout = &sheet->layout;
    size_t columns = layout->column_count, lines = number_min(rows, sheet_row_count(sheet)) + 1;
    struct arena arena = {0};
    struct buffer scratch = {0};
    struct bytes *texts = arena_alloc(&arena, lines * columns, sizeof *texts);
    size_t *widths = arena_alloc(&arena, columns, sizeof *widths);
    for (size_t i = 0; i < lines * columns; i++) {
        size_t c = i % columns;
        texts[i] = i < columns ? bytes_of(layout->columns[c].title)
                               : show(&layout->columns[c], sheet->cells.items[i - columns],
                                      c + 1 == columns, &scratch, &arena);
        widths[c] = number_max(widths[c], utf8_length(texts[i]));
    }
    for (size_t line = 0; line < lines; line++)
        print_line(layout, texts + line * columns, widths, out);
    buffer_free(&scratch);
    arena_free(&arena);
}
