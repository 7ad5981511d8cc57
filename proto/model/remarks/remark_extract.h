// Cuts segments out of a remark table.
#pragma once

#include "proto/model/remarks/remark_table.h"

// What a segment has besides its rows.
enum { EXTRACT_SOURCES = 1, EXTRACT_ALL_TOPICS = 2 };

// Some rows, in the given order.
void remark_extract_rows(const struct remark_table *table, const uint32_t *rows, size_t count,
                         unsigned besides, struct buffer *out);

// Cuts the table in pieces. `numbers` has each row's, and the segment of a piece that has rows is
// appended to its buffer, for cursor_sized.
#define EXTRACT_NO_PIECE UINT32_MAX
void remark_extract_pieces(const struct remark_table *table, const uint32_t *numbers,
                           struct buffer *pieces);

// All of them, as `struct table_type` asks.
size_t remark_extract_count(const void *self);
void remark_extract_encode(const void *self, size_t segment, struct buffer *out);
