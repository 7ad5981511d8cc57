// Remarks that a reader has collected and not yet sent. Zero-initialise it.
// Each function gives the same id for the same content, until the batch is freed.
#pragma once

#include "proto/base/interner.h"
#include "proto/model/remarks/remark_segment.h"
#include "proto/model/remarks/remark_set.h"

struct remark_batch {
    struct interner strings;
    ARRAY(struct remark_topic) topics;
    ARRAY(struct remark_argument) arguments;
    ARRAY(uint32_t) message_arguments, message_starts, message_sizes;
    struct hash_index topic_index, argument_index, message_index;
    struct remark_set remarks;
    size_t content_size; // roughly the bytes in use, for a reader to bound its memory
};

uint32_t remark_batch_string(struct remark_batch *batch, struct bytes text);
uint32_t remark_batch_topic(struct remark_batch *batch, struct remark_topic topic);
uint32_t remark_batch_argument(struct remark_batch *batch, struct remark_argument argument);
uint32_t remark_batch_message(struct remark_batch *batch, struct remark_message message);

// Set the remark's count to 1.
void remark_batch_add(struct remark_batch *batch, const struct remark *remark);

// For a reader whose input has next to no repeats: these do not look for an equal, and leave that
// to the merge. The text must outlive the batch.
uint32_t remark_batch_borrow_string(struct remark_batch *batch, struct bytes text);
uint32_t remark_batch_append_argument(struct remark_batch *batch, struct remark_argument argument);
uint32_t remark_batch_append_message(struct remark_batch *batch, struct remark_message message);
void remark_batch_append(struct remark_batch *batch, const struct remark *remark);

// All that was added. It borrows the batch's arrays.
struct remark_segment remark_batch_segment(const struct remark_batch *batch);

// Leaves the batch empty and usable.
void remark_batch_free(struct remark_batch *batch);
