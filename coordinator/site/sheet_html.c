#include "coordinator/site/sheet_html.h"

#include "coordinator/names/demangle.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/site/chart.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/page.h"
#include "proto/base/number.h"

enum {
    NARROW_COLUMNS = 4, // a sheet with no more, and no names, takes half the page's width
    DEEPEST_INDENT = 24,
};

size_t sheet_column_named(const struct sheet *sheet, const char *key)
{
    size_t column = 0;
    while (column < sheet->layout.column_count &&
           strcmp(sheet->layout.columns[column].key, key) != 0)
        column++;
    return column;
}

size_t sheet_line_column(const struct sheet *sheet, size_t column)
{
    const struct sheet_layout *layout = &sheet->layout;
    if (layout->columns[column].type != COLUMN_SOURCE)
        return layout->column_count;
    for (column++; column < layout->column_count && layout->columns[column].type != COLUMN_SOURCE;
         column++)
        if (layout->columns[column].type == COLUMN_LINE)
            return column;
    return layout->column_count;
}

static size_t depth_column(const struct sheet *sheet)
{
    bool nested = sheet->layout.chart == CHART_TREE || sheet->layout.chart == CHART_FLAME;
    return nested ? sheet_column_named(sheet, "depth") : sheet->layout.column_count;
}

// A line is shown with its file, and a depth as indentation.
static bool is_shown(const struct sheet *sheet, size_t column)
{
    for (size_t earlier = 0; earlier < column; earlier++)
        if (sheet_line_column(sheet, earlier) == column)
            return false;
    return column != depth_column(sheet);
}

static void begin_table_link(struct buffer *out, const char *site, const char *classes,
                             const char *name)
{
    buffer_printf(out, "<a class=\"%s\" href=\"", classes);
    html_add_text(out, bytes_of(site));
    buffer_add_text(out, "#/table?name=");
    html_add_url_value(out, bytes_of(name));
}

void sheet_html_begin_details_link(struct buffer *out, const char *site, const struct sheet *sheet,
                                   size_t row, size_t index)
{
    const struct column *column = &sheet->layout.columns[index];
    struct cell cell = sheet_row(sheet, row)[index];
    begin_table_link(out, site, "drill", column->details);
    buffer_add_text(out, "&amp;key=");
    html_add_url_value(out, bytes_of(column->key));
    buffer_add_text(out, "&amp;value=");
    if (column_is_number(column)) {
        buffer_add_decimal(out, cell.number);
    } else if (column_is_subject(column)) {
        html_add_function_key(out,
                              (struct function_address){cell_bytes(cell), sheet_home(sheet, row)});
    } else {
        html_add_url_value(out, cell_bytes(cell));
    }
    buffer_add_text(out, "\">");
}

static bool has_details(const struct sheet *sheet, size_t row)
{
    uint32_t columns = sheet->layout.details_if;
    for (size_t column = 0; columns >> column; column++)
        if (columns >> column & 1 && sheet_row(sheet, row)[column].number)
            return true;
    return !columns;
}

// A place without a line leads to where its row's function starts.
static void add_source(struct buffer *out, const char *site, const struct sheet *sheet, size_t row,
                       size_t column)
{
    const struct cell *cells = sheet_row(sheet, row);
    struct bytes path = cell_bytes(cells[column]);
    size_t line = sheet_line_column(sheet, column), count = sheet->layout.column_count;
    if (line == count) {
        if (site)
            html_begin_source_link(out, site, path, 0, NULL);
        html_add_text(out, path);
        buffer_add_text(out, site ? "</a>" : "");
        return;
    }
    struct buffer settings = {0};
    for (size_t i = 0; i < count && !cells[line].number && !settings.size; i++) {
        if (sheet->layout.columns[i].type == COLUMN_FUNCTION && cells[i].number) {
            buffer_add_text(&settings, "&amp;of=");
            html_add_function_key(
                &settings, (struct function_address){cell_bytes(cells[i]), sheet_home(sheet, row)});
        }
    }
    html_add_place_with(out, site, path, cells[line].number, buffer_text(&settings));
    buffer_free(&settings);
}

void sheet_html_add_cell(struct buffer *out, const char *site, const struct sheet *sheet,
                         size_t row, size_t column)
{
    const struct column *format = &sheet->layout.columns[column];
    struct cell cell = sheet_row(sheet, row)[column];
    if (cell.text && !cell.number)
        return;
    if (!cell.text) {
        format_number(out, format->type, cell.number);
    } else if (column_is_symbol(format)) {
        struct buffer readable = {0};
        demangle(cell_bytes(cell), &readable);
        html_add_function(out, format->type == COLUMN_FUNCTION ? site : NULL,
                          (struct function_address){cell_bytes(cell), sheet_home(sheet, row)},
                          buffer_bytes(&readable));
        buffer_free(&readable);
    } else if (format->type == COLUMN_SOURCE) {
        add_source(out, site, sheet, row, column);
    } else {
        html_add_text(out, cell_bytes(cell));
    }
    if (site && format->details && has_details(sheet, row)) {
        sheet_html_begin_details_link(out, site, sheet, row, column);
        buffer_add_text(out, "details</a>");
    }
}

static const char *cell_classes(const struct column *column)
{
    bool is_file = column->type == COLUMN_PATH || column->type == COLUMN_SOURCE;
    return column_is_number(column) ? "number" : is_file ? "path" : "text";
}

static void add_row(struct buffer *out, const char *site, const struct sheet *sheet, size_t row,
                    uint64_t largest)
{
    const struct sheet_layout *layout = &sheet->layout;
    const struct cell *cells = sheet_row(sheet, row);
    size_t depth = depth_column(sheet);
    uint64_t indent = depth < layout->column_count ? cells[depth].number : 0;
    if (layout->anchored)
        buffer_printf(out, "<tr id=\"%s-%zu\">", layout->name, row + 1);
    else
        buffer_add_text(out, "<tr>");
    for (size_t column = 0; column < layout->column_count; column++) {
        if (!is_shown(sheet, column))
            continue;
        buffer_printf(out, "<td class=\"%s\">", cell_classes(&layout->columns[column]));
        if (!column_is_number(&layout->columns[column]))
            for (indent = number_min(indent, DEEPEST_INDENT); indent; indent--)
                buffer_add_text(out, "<i class=\"indent\"></i>");
        sheet_html_add_cell(out, site, sheet, row, column);
        if (largest && column == layout->chart_column)
            chart_add_bar(out, cells[column].number, largest);
        buffer_add_text(out, "</td>");
    }
    buffer_add_text(out, "</tr>\n");
}

static void add_table(struct buffer *out, const char *site, const struct sheet *sheet, size_t rows)
{
    const struct sheet_layout *layout = &sheet->layout;
    buffer_add_text(out, "<div class=\"scroll\"><table><thead><tr>");
    for (size_t column = 0; column < layout->column_count; column++)
        if (is_shown(sheet, column))
            html_add_element(out, "th", cell_classes(&layout->columns[column]),
                             bytes_of(layout->columns[column].title));
    buffer_add_text(out, "</tr></thead><tbody>\n");
    uint64_t largest = layout->chart == CHART_NONE ? 0 : chart_largest(sheet, rows);
    for (size_t row = 0; row < rows; row++)
        add_row(out, site, sheet, row, largest);
    buffer_add_text(out, "</tbody></table></div>\n");
}

static bool is_wide(const struct sheet_layout *layout)
{
    for (size_t column = 0; column < layout->column_count; column++)
        if (layout->columns[column].type != COLUMN_TEXT &&
            !column_is_number(&layout->columns[column]))
            return true;
    return layout->column_count > NARROW_COLUMNS || layout->chart == CHART_FLAME;
}

void sheet_html_add_link(struct buffer *out, const char *site, const struct sheet *sheet)
{
    begin_table_link(out, site, "all", sheet->layout.name);
    buffer_add_text(out, "\">All ");
    format_number(out, COLUMN_COUNT, sheet_total_rows(sheet));
    buffer_add_text(out, "</a>");
}

void sheet_html_add(struct buffer *out, const char *site, const struct sheet *sheet, size_t rows)
{
    const struct sheet_layout *layout = &sheet->layout;
    size_t total = sheet_total_rows(sheet);
    rows = number_min(rows, sheet_row_count(sheet));
    buffer_printf(out, "<article class=\"panel%s\"><header>", is_wide(layout) ? " wide" : "");
    html_add_element(out, "h3", NULL, bytes_of(layout->title));
    if (site && (rows < total || layout->chart == CHART_FLAME))
        sheet_html_add_link(out, site, sheet);
    else if (rows < total)
        buffer_printf(out, "<span class=\"quiet\">first %zu of %zu</span>", rows, total);
    buffer_add_text(out, "</header>\n");
    if (layout->note)
        html_add_element(out, "p", "note", bytes_of(layout->note));
    chart_add(out, site, sheet);
    // The first rows of a flame graph are only its leftmost stack.
    if (layout->chart != CHART_FLAME)
        add_table(out, site, sheet, rows);
    buffer_add_text(out, "</article>\n");
}

bool sheet_html_is_brief(const struct sheet *sheet)
{
    return sheet->layout.brief_rows && sheet_row_count(sheet);
}

static bool is_brief_in(const struct sheet *sheet, const char *section)
{
    return sheet_html_is_brief(sheet) && strcmp(sheet->layout.section, section) == 0;
}

bool sheet_html_opens_section(const struct sheet_list *list, size_t index)
{
    struct sheet *const *sheets = list->sheets.items;
    for (size_t earlier = 0; earlier < index; earlier++)
        if (is_brief_in(sheets[earlier], sheets[index]->layout.section))
            return false;
    return sheet_html_is_brief(sheets[index]);
}

void sheet_html_add_section(struct buffer *out, const char *site, const struct sheet_list *list,
                            const char *section)
{
    page_begin_section(out, section);
    buffer_add_text(out, "<div class=\"panels\">\n");
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        if (is_brief_in(sheet, section))
            sheet_html_add(out, site, sheet, sheet->layout.brief_rows);
    }
    buffer_add_text(out, "</div>\n");
    page_end_section(out);
}
