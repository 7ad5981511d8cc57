// Temporal traces: for one run each, the order in which functions were first called. Linkers lay
// out programs by them. Only `profdata` reads them, so no snapshot has any. Zero-initialise it.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/model/table.h"

struct instr_trace {
    uint64_t arrival; // see instr_arrival
    uint64_t weight;
    uint64_t runs; // how many it stands for, if its file held only a sample
    bool is_raw;   // so it takes the weight of its input
    const uint64_t *guids;
    size_t length;
};

struct instr_traces {
    ARRAY(struct instr_trace) list;
    struct arena arena;
};

// The trace is copied.
void instr_traces_add(struct instr_traces *traces, struct instr_trace trace);

// A count of traces: input, place, weight, runs, is_raw, GUIDs (counted).
void instr_traces_encode(const struct instr_traces *traces, struct buffer *out);
void instr_traces_decode(struct instr_traces *traces, struct cursor *c,
                         const struct origin *origin);

// At most `most` of the traces, in the order of the inputs. The caller frees the items.
struct trace_sample {
    struct instr_trace *items;
    size_t count;
    uint64_t runs; // that it was drawn from
};

// The draw is even over the runs, and the same inputs always give the same.
struct trace_sample instr_traces_sample(const struct instr_traces *traces, uint64_t most);

void instr_traces_free(struct instr_traces *traces);
