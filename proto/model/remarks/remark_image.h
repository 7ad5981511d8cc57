// A remark table that is a segment as it stands, with the same ids. Nothing is merged or sorted.
#pragma once

#include "proto/model/remarks/remark_segment.h"
#include "proto/model/remarks/remark_table.h"

// Borrows the segment's arrays. Its strings can be had only by id.
struct remark_table remark_table_over(const struct remark_segment *segment, struct arena *arena);

// A finished table, less its sources, as one segment.
void remark_image_encode(const struct remark_table *table, struct buffer *out);

// Puts that into a finished table that is empty.
bool remark_image_load(struct remark_table *table, struct bytes image, struct error *err);
