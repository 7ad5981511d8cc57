// The rows of a sheet as bytes, for a pile or for a process that has the same layout.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"

void sheet_pack_cells(const struct sheet_layout *layout, const struct cell *cells,
                      struct bytes home, struct buffer *out);
void sheet_pack_row(const struct sheet *sheet, size_t row, struct buffer *out);

// Adds all that is left, and borrows the texts.
void sheet_unpack_rows(struct sheet *sheet, struct cursor *c);
