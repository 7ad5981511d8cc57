// A self-contained piece of the remark table, and its encoding. Ids index the segment's own arrays.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"
#include "proto/model/remarks/remark.h"

struct remark_segment {
    ARRAY(struct bytes) strings; // borrowed
    ARRAY(struct remark_topic) topics;
    ARRAY(struct remark_argument) arguments;
    ARRAY(uint32_t) message_arguments; // of all messages, end to end
    ARRAY(uint32_t) message_sizes;
    ARRAY(struct remark_source) sources; // empty unless it is from a snapshot
    ARRAY(struct remark) rows;
};

void remark_segment_encode(const struct remark_segment *segment, struct buffer *out);

// Fills a zeroed segment, with every id in range. Call remark_segment_free either way.
bool remark_segment_decode(struct bytes encoded, struct remark_segment *segment, struct error *err);

// By string: whether a place names it. The caller frees it.
bool *remark_segment_find_files(const struct remark_segment *segment);

void remark_segment_free(struct remark_segment *segment);
