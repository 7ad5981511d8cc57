// The kinds of line in LLVM's printed tables. Each function takes a line without surrounding space.
#pragma once

#include "proto/model/compile/stat_table.h"

enum { TIMER_MAX_COLUMNS = 8 };

// A header's columns: the measure that each holds, or MEASURE_COUNT for user and system together.
struct timer_columns {
    enum measure measures[TIMER_MAX_COLUMNS];
    size_t count;
};

struct timer_row {
    uint64_t values[MEASURE_COUNT];
    struct bytes name;
};

// Whether the line ends with a banner's rule; `before` gets what precedes that.
bool stat_line_is_rule(struct bytes line, struct bytes *before);

// "Total Execution Time: 0.6000 seconds (0.8750 wall clock)"
bool stat_line_is_timer_total(struct bytes line, uint64_t *wall);

bool stat_line_is_timer_header(struct bytes line, struct timer_columns *columns);
bool stat_line_is_timer_row(struct bytes line, const struct timer_columns *columns,
                            struct timer_row *row);

// Whether it holds a cell of a timer row, as some piece of a torn one will.
bool stat_line_has_timer_cell(struct bytes line);

// "174 CoreEngine       - The # of steps executed."
bool stat_line_is_counter_row(struct bytes line, uint64_t *value, struct bytes *component,
                              struct bytes *description);

// "\"inline.NumInlined\": 4,", as statistics JSON stands in a log.
bool stat_line_is_json_pair(struct bytes line, struct bytes *key, struct bytes *number);

// The group that JSON gives to the timers under a title; the title itself if it is not known.
struct bytes timer_group_of_title(struct bytes title);

// Without a final " #N"; and for the timers of a whole compile, the name that JSON gives.
struct bytes timer_name_of_row(struct bytes group, struct bytes name);
