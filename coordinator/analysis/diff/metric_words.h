// How each metric is named and shown.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"

struct metric_words {
    const char *key; // in JSON
    const char *title, *total_title;
    const char *item_key, *item_title; // what a shift's name is
    enum column_type item_type, value_type, total_type;
    const char *needs; // the inputs that it comes from
};

const struct metric_words *metric_words_of(enum metric metric);

// Appends "+24 B (+12.5%)", "-0.31 points" or "none".
void difference_add(struct buffer *out, enum column_type type, const uint64_t values[SIDE_COUNT]);
