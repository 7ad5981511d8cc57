// A build's counters or timers added up, with what a compile printed twice counted once.
#pragma once

#include "proto/model/stat_table.h"

// How a counter's values combine.
enum counter_rule {
    COUNTER_SUM,
    COUNTER_LARGEST, // such as MaxCFGSize
    COUNTER_MEAN,    // such as PercentReachableBlocks
};

// One counter or timer, in one file or in all of them. Strings are ids in the stat_table.
struct stat_sum {
    uint32_t group, name;
    uint32_t path; // in a total: the file with the largest first value
    uint32_t files;
    uint64_t count;                 // of printed rows
    uint64_t values[MEASURE_COUNT]; // a counter's is values[0], combined by its rule
    uint64_t largest;               // first value of any one file
};

struct stat_totals {
    const struct stat_table *table;
    ARRAY(struct stat_sum) by_file; // by group, name and path
    ARRAY(struct stat_sum) totals;  // by group and name
    bool *repeated;                 // by row of the table: text that JSON also holds
};

// `table` is the finished TABLE_COUNTERS or TABLE_TIMERS.
void stat_totals_build(struct stat_totals *totals, const struct stat_table *table);
void stat_totals_free(struct stat_totals *totals);

enum counter_rule counter_rule_of(struct bytes name);

// Whether a timer of the group "pass" includes the passes that it runs, as two of LLVM 14's do.
bool timer_is_wrapper(struct bytes name);

// What the files that one compile leaves have in common: "d/x" for d/x.c.json and d/x.time.txt.
struct bytes compile_stem(struct bytes path);
