#include "coordinator/print/sheet_data.h"

#include "proto/base/utf8.h"

#include <inttypes.h>
#include <stdio.h>

#define PERCENT_FORMAT "%" PRIu64 ".%02" PRIu64

static void cell_to_json(const struct column *column, struct cell cell, struct json_writer *json)
{
    char hex[sizeof "0x0123456789abcdef"];
    if (cell.text && column_is_number(column) && !cell.number) {
        json_null(json, column->key);
    } else if (cell.text) {
        json_bytes(json, column->key, cell_bytes(cell));
    } else if (column->type == COLUMN_HEX) {
        snprintf(hex, sizeof hex, "0x%" PRIx64, cell.number);
        json_text(json, column->key, hex);
    } else if (column->type == COLUMN_PERCENT) {
        json_number(json, column->key, PERCENT_FORMAT, cell.number / 100, cell.number % 100);
    } else {
        json_uint(json, column->key, cell.number);
    }
}

void sheet_row_to_json(const struct sheet_layout *layout, const struct cell *row,
                       struct json_writer *json)
{
    json_begin_object(json, NULL);
    for (size_t c = 0; c < layout->column_count; c++)
        cell_to_json(&layout->columns[c], row[c], json);
    json_end_object(json);
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void text_to_csv(struct bytes text, struct buffer *out)
{
    struct buffer scratch = {0};
    text = utf8_repaired(text, &scratch);
    struct bytes trimmed = bytes_trim(text);
    bool formula = (text.size && is_one_of(*text.data, "\t\r")) ||
                   (trimmed.size && is_one_of(*trimmed.data, "=+-@"));
    // Some spreadsheets also start a cell at a semicolon or a tab.
    bool quoted = false;
    for (size_t i = 0; i < text.size; i++)
        quoted |= is_one_of(text.data[i], ",\"\r\n;\t");
    buffer_add_repeated(out, '"', quoted);
    buffer_add_repeated(out, '\'', formula);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"')
            buffer_add_byte(out, '"');
        buffer_add_byte(out, (uint8_t)text.data[i]);
    }
    buffer_add_repeated(out, '"', quoted);
    buffer_free(&scratch);
}

void sheet_header_to_csv(const struct sheet_layout *layout, struct buffer *out)
{
    for (size_t c = 0; c < layout->column_count; c++)
        buffer_printf(out, "%s%c", layout->columns[c].key,
                      c + 1 < layout->column_count ? ',' : '\n');
}

void sheet_row_to_csv(const struct sheet_layout *layout, const struct cell *row, struct buffer *out)
{
    for (size_t c = 0; c < layout->column_count; c++) {
        if (row[c].text)
            text_to_csv(cell_bytes(row[c]), out);
        else if (layout->columns[c].type == COLUMN_HEX)
            buffer_printf(out, "0x%" PRIx64, row[c].number);
        else if (layout->columns[c].type == COLUMN_PERCENT)
            buffer_printf(out, PERCENT_FORMAT, row[c].number / 100, row[c].number % 100);
        else
            buffer_add_decimal(out, row[c].number);
        buffer_add_byte(out, c + 1 < layout->column_count ? ',' : '\n');
    }
}
