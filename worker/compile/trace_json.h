// Reads a trace in any JSON layout, with its keys in any order.
#pragma once

#include "proto/base/json_reader.h"
#include "worker/compile/trace_event.h"

// Which of the top object's keys were met.
struct trace_marks {
    bool has_events;    // "traceEvents"
    bool has_beginning; // "beginningOfTime", which only LLVM writes
};

struct trace_json {
    struct trace_marks marks;

    struct json_reader json;
    bool in_object, in_events;
    struct buffer name, detail;
};

void trace_json_open(struct trace_json *trace, struct stream *stream, struct error *err);
void trace_json_close(struct trace_json *trace);

// False at the end, and on an error, which sets `err`.
bool trace_json_next(struct trace_json *trace, struct trace_event *event);
