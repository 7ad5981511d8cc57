// How long each file took to compile, from its trace or else from its timers: never from both.
#pragma once

#include "coordinator/analysis/compile/stat_totals.h"
#include "coordinator/merge/dataset.h"
#include "proto/model/compile/trace_table.h"

// Text is borrowed from the tables.
struct compile_time {
    struct bytes path;   // of the trace or timer file, under the path that the user gave
    struct bytes source; // empty if it is not known
    bool traced;
    uint64_t total_us;
    uint64_t phase_us[PHASE_COUNT];
};

struct compile_times {
    ARRAY(struct compile_time) files; // slowest first
    bool *untraced; // by block of the timer table: no trace and no other block holds its time
};

// All that is worked out from a build's traces, counters and timers.
struct compile_facts {
    const struct trace_table *traces;
    struct stat_totals counters, timers;
    struct compile_times times;
    struct compile_time sum; // of all files
};

void compile_facts_build(struct compile_facts *facts, const struct dataset *dataset);
void compile_facts_free(struct compile_facts *facts); // takes a zeroed one
