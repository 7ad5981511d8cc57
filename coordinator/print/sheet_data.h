// Sheets for programs: JSON and CSV. Symbols stay linkage names, and numbers are not formatted.
#pragma once

#include "coordinator/print/json_writer.h"
#include "coordinator/print/sheet.h"

// An object with a member for each column.
void sheet_row_to_json(const struct sheet_layout *layout, const struct cell *row,
                       struct json_writer *json);

// The columns' keys.
void sheet_header_to_csv(const struct sheet_layout *layout, struct buffer *out);

// Text that a spreadsheet would take for a formula gets an apostrophe in front.
void sheet_row_to_csv(const struct sheet_layout *layout, const struct cell *row,
                      struct buffer *out);
