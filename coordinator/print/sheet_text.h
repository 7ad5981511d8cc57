// Sheets for people: report.txt and the terminal.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"

// Appends a number as its column shows it: "1,036,082", "4.2 MiB", "1.25 s", "73.10%".
// tests/data/twins.json holds this and formatNumber in site/web/format.js to the same cases.
void format_number(struct buffer *out, enum column_type type, uint64_t number);

// Appends the first `rows` rows under the columns' titles, aligned, with symbols demangled.
void sheet_print_text(const struct sheet *sheet, size_t rows, struct buffer *out);
