// Cuts segments out of a remark table.
#pragma once

#include "proto/model/remarks/remark_table.h"

// Some rows, in the given order.
void remark_extract_rows(const struct remark_table *table, const uint32_t *rows, size_t count,
                         bool with_sources, struct buffer *out);

// All of them, as `struct table_type` asks.
size_t remark_extract_count(const void *self);
void remark_extract_encode(const void *self, size_t segment, struct buffer *out);
