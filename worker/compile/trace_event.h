// One event of a time trace.
#pragma once

#include "proto/base/bytes.h"

struct trace_event {
    struct bytes name, detail; // valid until the next event is read
    uint64_t thread, start, duration;
    uint64_t count; // of the spans that a "Total" event stands for
    char phase;     // its "ph", or 0
    bool has_start, has_duration;
};
