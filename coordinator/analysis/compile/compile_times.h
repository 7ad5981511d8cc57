// How long each file took to compile, from its trace or else from its timers: never from both.
#pragma once

#include "coordinator/analysis/compile/stat_totals.h"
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

// `timers` is built from TABLE_TIMERS.
void compile_times_build(struct compile_times *times, const struct trace_table *traces,
                         const struct stat_totals *timers);
void compile_times_free(struct compile_times *times);

// Of all files.
uint64_t compile_times_total(const struct compile_times *times);
