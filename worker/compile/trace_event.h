// The events of a time trace, one at a time.
#pragma once

#include "proto/base/json_reader.h"

// A span, however the compiler spelled it: as one "X" event, or as a "b" and an "e".
struct trace_event {
    struct bytes name, detail; // valid until the next event is read
    uint64_t thread, start, duration;
    uint64_t count; // of the spans that a "Total" event stands for
};

struct begun_span {
    uint64_t start;
    size_t detail; // where it starts in begun_details
};

struct trace_events {
    bool has_beginning; // "beginningOfTime", which only LLVM writes
    bool has_events;    // "traceEvents"
    uint64_t count;     // of events of any kind
    uint64_t malformed; // the number, from 1, of the first span without usable times; or 0

    struct json_reader json;
    bool in_object, in_events;
    struct buffer name, detail, begun_details;
    ARRAY(struct begun_span) begun;
};

void trace_events_open(struct trace_events *events, struct stream *stream, struct error *err);
void trace_events_close(struct trace_events *events);

// False at the end, and on an error, which sets `err`.
bool trace_events_next(struct trace_events *events, struct trace_event *event);
