// Holds a trace's spans a window at a time, so that memory does not follow the trace's size.
//
// A span is listed after those inside it, perhaps many windows later. So a trace that overflows one
// window is read twice: the first reading finds the few spans that reach across windows, and the
// second gives them to each window that they enclose. Nothing is sent until the first is complete.
#pragma once

#include "worker/compile/span_costs.h"
#include "worker/compile/trace_event.h"
#include "worker/job.h"

struct crossing_span {
    struct span span;
    struct bytes name, detail;
    uint64_t ordinal; // among all spans
    size_t first_window;
};

// The last span of a window.
struct window_edge {
    uint64_t end;
    uint32_t thread;
};

// Set `job` and zero the rest.
struct span_windows {
    struct job *job;
    struct trace_table table; // of the current window
    uint64_t outermost_passes_us;

    bool second_reading;
    ARRAY(struct span) spans;
    size_t window, window_spans, window_bytes;
    uint64_t ordinal;
    struct window_edge last;
    ARRAY(struct window_edge) edges;
    ARRAY(struct crossing_span) crossing;
    size_t next_crossing, crossing_bytes;
};

bool span_windows_add(struct span_windows *windows, const struct trace_event *event,
                      enum span_role role, struct error *err);

// After the first reading: whether every span must now be added again.
bool span_windows_rewind(struct span_windows *windows);

// Adds the costs of the last window to the table, which the caller sends.
void span_windows_finish(struct span_windows *windows);

// Sends the table and empties it.
void span_windows_send(struct span_windows *windows);

void span_windows_free(struct span_windows *windows);
