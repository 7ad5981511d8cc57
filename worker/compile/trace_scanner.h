// Reads a trace in the compact layout that LLVM writes, several times faster than a JSON parser.
// It gives up at anything else, damage included, and leaves that to trace_json.h.
#pragma once

#include "proto/base/stream.h"
#include "worker/compile/trace_event.h"

struct trace_scanner {
    bool gave_up;

    struct stream *stream;
    struct buffer block; // a NUL follows its content
    size_t at;
    struct buffer name, detail; // for text that has escapes
    bool started, has_escapes;  // anywhere in the block
};

// Set `stream` and zero the rest. False at the end, and on giving up.
bool trace_scanner_next(struct trace_scanner *scanner, struct trace_event *event);
void trace_scanner_free(struct trace_scanner *scanner);
