// A task's result: a run of records, which travels cut into chunks at any byte.
#pragma once

#include "proto/base/cursor.h"
#include "proto/model/parcel.h"
#include "proto/model/table.h"

enum record_type {
    RECORD_SEGMENT,
    RECORD_LINES,       // how many newlines the input's part holds
    RECORD_PASSED_OVER, // the input is not one of ours
    RECORD_SPILLED,     // a segment is in the work folder
    RECORD_TYPE_COUNT
};

struct record {
    enum record_type type;
    size_t input;       // its index in the task
    size_t input_count; // more than 1 for a segment of a group
    enum table_id table;
    uint64_t lines;
    struct bytes segment;
    struct parcel parcel;
};

// Appends all of the record but its segment's bytes, which the caller sends next.
void record_encode_head(const struct record *record, struct buffer *out);

// The next record of a task that has `input_count` inputs. False at the end, or with an error.
bool record_decode(struct cursor *c, size_t input_count, struct record *record);

// Whether `result` is whole records. Their segments are checked when they are merged.
bool result_is_well_formed(struct bytes result, size_t input_count, struct error *err);
