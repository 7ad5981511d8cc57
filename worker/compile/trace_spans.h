// The spans of a time trace, however it spells them: as one "X" event, or as a "b" and an "e".
#pragma once

#include "worker/compile/trace_json.h"
#include "worker/compile/trace_scanner.h"

struct begun_span {
    uint64_t start;
    size_t detail; // where it starts in begun_details
};

struct trace_spans {
    uint64_t events;    // of any kind, so far
    uint64_t malformed; // the number, from 1, of the first span without usable times; or 0

    bool any_layout;
    struct trace_scanner scanner;
    struct trace_json json;
    struct error *err;
    ARRAY(struct begun_span) begun;
    struct buffer begun_details;
};

// Without `any_layout`, the reading ends early if scanner.gave_up.
void trace_spans_open(struct trace_spans *spans, struct stream *stream, bool any_layout,
                      struct error *err);
void trace_spans_close(struct trace_spans *spans);

// False at the end, and on an error, which sets `err`.
bool trace_spans_next(struct trace_spans *spans, struct trace_event *span);
