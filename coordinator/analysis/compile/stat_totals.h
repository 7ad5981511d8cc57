// A build's counters or timers added up, with what a compile printed twice counted once.
#pragma once

#include "proto/base/number.h"
#include "proto/model/compile/stat_table.h"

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

// How many files or functions are listed behind one pass, timer or counter.
enum { COMPILE_DETAIL_ROWS = 50 };

struct stat_total {
    struct stat_sum all;
    ARRAY(struct stat_sum) files; // those with the largest first values; equals go by path
};

#define STAT_NO_TWIN SIZE_MAX

struct stat_totals {
    const struct stat_table *table;
    ARRAY(struct stat_total) totals; // by group and name
    uint64_t printed_rows;           // of all blocks
    size_t *twins; // by block: the JSON block that a text block repeats, or STAT_NO_TWIN
};

// `table` is the finished TABLE_COUNTERS or TABLE_TIMERS.
void stat_totals_build(struct stat_totals *totals, const struct stat_table *table);
void stat_totals_free(struct stat_totals *totals);

enum counter_rule counter_rule_of(struct bytes name);

// A timer block's Total row, less the wrapper passes, in nanoseconds.
uint64_t timer_block_total(const struct stat_table *table, const struct stat_block *block,
                           struct stat_rows rows, enum measure measure);

static inline uint64_t timer_microseconds(uint64_t nanoseconds)
{
    return number_add(nanoseconds, 500) / 1000;
}
