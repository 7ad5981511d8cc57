// A sheet's chart as inline SVG, which needs neither script nor inline style.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"

// Draws the charts that stand above a table. Bars and trees are drawn in the table's own rows.
// `site` is as in markup.h: a flame graph's frames lead to its page there, zoomed.
void chart_add(struct buffer *out, const char *site, const struct sheet *sheet);

// A small bar for a table's cell.
void chart_add_bar(struct buffer *out, uint64_t value, uint64_t largest);

// The largest of the chart's values in the first `rows` rows.
uint64_t chart_largest(const struct sheet *sheet, size_t rows);
