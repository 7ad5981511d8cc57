// Remarks that a reader has collected and not yet sent. Zero-initialise it.
// Each function gives the same id for the same content, until the batch is freed.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/interner.h"
#include "proto/model/remarks/remark_set.h"

struct remark_batch {
    struct interner strings, topics, arguments, messages;
    struct remark_set remarks;
    size_t content_size; // roughly the bytes in use, for a reader to bound its memory
};

uint32_t remark_batch_string(struct remark_batch *batch, struct bytes text);
uint32_t remark_batch_topic(struct remark_batch *batch, struct remark_topic topic);
uint32_t remark_batch_argument(struct remark_batch *batch, struct remark_argument argument);
uint32_t remark_batch_message(struct remark_batch *batch, struct remark_message message);

// Set the remark's count to 1.
void remark_batch_add(struct remark_batch *batch, const struct remark *remark);

// Appends a segment for TABLE_REMARKS.
void remark_batch_encode(const struct remark_batch *batch, struct buffer *out);

// Leaves the batch empty and usable.
void remark_batch_free(struct remark_batch *batch);
