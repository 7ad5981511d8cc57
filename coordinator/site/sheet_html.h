// Sheets as plain HTML, for pages that must be readable without JavaScript.
// `site` is as in markup.h: where links lead, or NULL for none.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"

// A panel with the sheet's title, note and chart, and its first `rows` rows.
void sheet_html_add(struct buffer *out, const char *site, const struct sheet *sheet, size_t rows);

// A <section> with the brief rows of each sheet that has this section title.
void sheet_html_add_section(struct buffer *out, const char *site, const struct sheet_list *list,
                            const char *section);

// Whether the sheet has rows for an overview.
bool sheet_html_is_brief(const struct sheet *sheet);

// Whether the sheet at `index` is the first of its section with such rows.
bool sheet_html_opens_section(const struct sheet_list *list, size_t index);

// One cell's content. A source file's cell takes in the line that goes with it.
void sheet_html_add_cell(struct buffer *out, const char *site, const struct sheet *sheet,
                         size_t row, size_t column);

// Opens an <a> that leads to the details of a cell whose column has any.
void sheet_html_begin_details_link(struct buffer *out, const char *site, const struct sheet *sheet,
                                   size_t row, size_t index);

// A link to all of the sheet's rows in the site.
void sheet_html_add_link(struct buffer *out, const char *site, const struct sheet *sheet);

// The column with this key, or column_count.
size_t sheet_column_named(const struct sheet *sheet, const char *key);

// The COLUMN_LINE that goes with `column`; column_count if there is none, or that is no source.
size_t sheet_line_column(const struct sheet *sheet, size_t column);
