// Turns spans into costs. Only their times say which span lies inside which.
#pragma once

#include "proto/model/compile/trace_table.h"
#include "worker/compile/span_role.h"

struct span {
    uint64_t start, end;
    uint64_t nested_us; // in its children of the same family, so far
    uint32_t thread;
    uint32_t name, detail; // strings of the table
    uint32_t tag;          // the caller's
    enum span_role role;
    bool on_unit;      // a pass over a call-graph unit, whose first function is the detail
    bool only_context; // it encloses spans of this call, but a later call counts it
};

// Fills a table that has no costs yet, adds to each span's nested_us, and may reorder the spans.
// Returns the time of the outermost IR passes.
uint64_t span_costs_add(struct trace_table *table, struct span *spans, size_t count);
