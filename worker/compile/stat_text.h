// Finds counter tables, timer tables and statistics JSON among the lines of any text.
//
// Compilers that share a file or a terminal write over each other's tables, even in mid-row. Rows
// before a tear are kept. The torn row, and rows that follow with no header over them, are counted.
// While the rest of a torn table is still to come, only tables that match their totals are kept.
#pragma once

#include "worker/compile/stat_collector.h"
#include "worker/compile/stat_line.h"

enum text_state {
    TEXT_OUTSIDE,
    TEXT_AFTER_RULE,
    TEXT_AFTER_TITLE,
    TEXT_BEFORE_HEADER,
    TEXT_IN_TIMERS,
    TEXT_IN_COUNTERS,
    TEXT_IN_JSON,
};

// Set collector.job and zero the rest.
struct stat_text {
    struct stat_collector collector;
    uint64_t line;
    bool has_tables, says_disabled, has_gcc_report;
    uint64_t torn_rows, stray_rows, first_fault_line;

    enum text_state state;
    size_t margin; // what a CI system or a build tool put before each line of this table
    struct buffer title;
    struct open_block open;
    struct timer_columns columns, cut_columns;
    uint64_t announced_wall, sums[MEASURE_COUNT], rows;
    uint64_t unfinished; // tables whose other rows may yet turn up anywhere
    bool counters_cut;
    uint64_t loose_torn, loose_stray; // of timers, and in no block yet
};

// `whole` is false for a last line that has no line break.
void stat_text_add_line(struct stat_text *text, struct bytes raw, bool whole);

// Sends what was found, and frees everything but the counts.
void stat_text_finish(struct stat_text *text);
