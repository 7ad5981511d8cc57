// Cuts a finished remark table into segments, as `struct table_type` asks.
#pragma once

#include "proto/base/buffer.h"

size_t remark_extract_count(const void *self);
void remark_extract_encode(const void *self, size_t segment, struct buffer *out);
