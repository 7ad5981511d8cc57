#include "coordinator/print/markdown.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"

#include <ctype.h>

enum {
    LONGEST_COMMENT = 65000, // GitHub takes 65,536 characters
    LONGEST_CELL = 400,
    PROBLEMS_LISTED = 10,
};

// Hosts turn "@name", "#12" and ":smile:" into links and pictures even when they are escaped.
#define WORD_JOINER "&#8288;"

static bool is_markup(struct bytes text, size_t at)
{
    uint8_t byte = (uint8_t)text.data[at];
    bool word_follows = at + 1 < text.size && isalnum((uint8_t)text.data[at + 1]);
    if (byte == '.') // ends the number of a list item, or follows the "www" of an address
        return (at && isdigit((uint8_t)text.data[at - 1]) && !word_follows) ||
               bytes_ends_with((struct bytes){text.data, at}, BYTES("www"));
    if (byte == '-' || byte == '+' || byte == '=')
        return at == 0;
    return strchr("\\`*_[]<>|~&#$!", byte) != NULL;
}

static bool starts_reference(struct bytes text)
{
    char mark = text.data[0];
    if (mark != '@' && mark != '#' && mark != ':')
        return false;
    size_t end = 1;
    while (end < text.size && (isalnum((uint8_t)text.data[end]) || strchr("_+-", text.data[end])))
        end++;
    return mark != ':' ? end > 1 : end < text.size && text.data[end] == (end > 1 ? ':' : '/');
}

void markdown_add_text(struct buffer *out, struct bytes text)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, text);
    text = buffer_bytes(&printable);
    for (size_t i = 0; i < text.size; i++) {
        if (is_markup(text, i))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, (uint8_t)text.data[i]);
        if (starts_reference(bytes_after(text, i)))
            buffer_add_text(out, WORD_JOINER);
    }
    buffer_free(&printable);
}

void markdown_add_code(struct buffer *out, struct bytes text, bool in_table)
{
    if (!text.size)
        return;
    struct buffer printable = {0};
    utf8_add_printable(&printable, text);
    size_t longest_run = 0;
    for (size_t i = 0, run = 0; i < printable.size; i++) {
        run = printable.data[i] == '`' ? run + 1 : 0;
        longest_run = number_max(longest_run, run);
    }
    buffer_add_repeated(out, '`', longest_run + 1);
    buffer_add_repeated(out, ' ', longest_run > 0);
    for (size_t i = 0; i < printable.size; i++) {
        if (in_table && printable.data[i] == '|')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, (uint8_t)printable.data[i]);
    }
    buffer_add_repeated(out, ' ', longest_run > 0);
    buffer_add_repeated(out, '`', longest_run + 1);
    buffer_free(&printable);
}

void markdown_add_prose(struct buffer *out, struct bytes text, bool in_table)
{
    for (const char *open; (open = bytes_find(text, BYTES("`")));) {
        struct bytes rest = bytes_after(text, (size_t)(open - text.data) + 1);
        const char *close = bytes_find(rest, BYTES("`"));
        // Two spans that touch would read as one.
        if (!close || close == rest.data || (close + 1 < rest.data + rest.size && close[1] == '`'))
            break;
        markdown_add_text(out, bytes_between(text.data, open));
        markdown_add_code(out, bytes_between(rest.data, close), in_table);
        text = bytes_after(rest, (size_t)(close - rest.data) + 1);
    }
    markdown_add_text(out, text);
}

void markdown_add_function(struct buffer *out, struct bytes linkage_name, bool in_table)
{
    struct buffer name = {0};
    short_name_add(&name, linkage_name);
    markdown_add_code(out, buffer_bytes(&name), in_table);
    buffer_free(&name);
}

void markdown_add_place(struct buffer *out, struct bytes file, uint64_t line, bool in_table)
{
    if (!file.size)
        return;
    struct buffer place = {0};
    buffer_add(&place, file);
    if (line) {
        buffer_add_byte(&place, ':');
        buffer_add_decimal(&place, line);
    }
    markdown_add_code(out, buffer_bytes(&place), in_table);
    buffer_free(&place);
}

// A line that follows its source file is shown in that file's cell.
static bool joins_previous(const struct sheet_layout *layout, size_t column)
{
    return column && column < layout->column_count && layout->columns[column].type == COLUMN_LINE &&
           layout->columns[column - 1].type == COLUMN_SOURCE;
}

static void add_cell(struct buffer *out, const struct sheet_layout *layout, const struct cell *row,
                     size_t index)
{
    const struct column *column = &layout->columns[index];
    struct cell cell = row[index];
    if (column_is_number(column)) {
        if (!cell.text)
            format_number(out, column->type, cell.number);
    } else if (column_is_symbol(column)) {
        markdown_add_function(out, cell_bytes(cell), true);
    } else if (column->type == COLUMN_TEXT) {
        struct bytes text = cell_bytes(cell), start = utf8_prefix(text, LONGEST_CELL);
        markdown_add_text(out, start);
        buffer_add_text(out, start.size < text.size ? "..." : "");
    } else {
        uint64_t line = joins_previous(layout, index + 1) ? row[index + 1].number : 0;
        markdown_add_place(out, cell_bytes(cell), line, true);
    }
}

static void add_count_left_out(struct buffer *out, size_t count)
{
    if (!count)
        return;
    buffer_add_text(out, "And ");
    format_number(out, COLUMN_COUNT, count);
    buffer_add_text(out, " more.\n\n");
}

void markdown_add_sheet(struct buffer *out, const struct sheet *sheet, size_t rows)
{
    const struct sheet_layout *layout = &sheet->layout;
    rows = number_min(rows, sheet_row_count(sheet));
    // The titles and the alignments come first, as rows 0 and 1.
    for (size_t row = 0; row < rows + 2; row++) {
        for (size_t i = 0; i < layout->column_count; i++) {
            if (joins_previous(layout, i))
                continue;
            buffer_add_text(out, "| ");
            if (row == 0)
                markdown_add_text(out, bytes_of(layout->columns[i].title));
            else if (row == 1)
                buffer_add_text(out, column_is_number(&layout->columns[i]) ? "--:" : "---");
            else
                add_cell(out, layout, sheet_row(sheet, row - 2), i);
            buffer_add_byte(out, ' ');
        }
        buffer_add_text(out, "|\n");
    }
    buffer_add_byte(out, '\n');
    add_count_left_out(out, sheet_total_rows(sheet) - rows);
}

void markdown_add_problems(struct buffer *out, const struct problem_table *problems)
{
    size_t damaged = problem_table_damaged(problems), shown = number_min(damaged, PROBLEMS_LISTED);
    struct buffer description = {0};
    for (size_t i = 0; i < shown; i++) {
        description.size = 0;
        problem_describe(&problems->rows.items[i], &description);
        buffer_add_text(out, "- ");
        markdown_add_code(out, buffer_bytes(&description), false);
        buffer_add_text(out, i + 1 < shown ? "\n" : "\n\n");
    }
    add_count_left_out(out, damaged - shown);
    buffer_free(&description);
}

void markdown_fit_comment(struct buffer *document)
{
    if (document->size <= LONGEST_COMMENT)
        return;
    const char *line_end = memrchr(document->data, '\n', LONGEST_COMMENT);
    document->size = line_end ? (size_t)(line_end - document->data) : 0;
    buffer_add_text(document,
                    "\n\nThe rest is cut to fit a comment. The HTML report has it all.\n");
}
