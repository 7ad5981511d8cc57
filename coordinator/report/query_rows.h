// The rows that `query` prints: the remarks, which are too many to make a sheet of, or any sheet.
#pragma once

#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/merge/board.h"
#include "coordinator/report/views/view.h"

enum row_format { ROWS_TEXT, ROWS_JSON_LINES, ROWS_CSV, ROW_FORMAT_COUNT };

struct row_request {
    enum row_format format;
    const char *sort; // a column's key, or NULL. Numbers sort largest first
    uint64_t limit;
    // Takes the output piece by piece; false to stop.
    bool (*write)(struct bytes text);
};

bool query_can_sort_remarks(const char *key, struct error *err);

// In a build that is split, the coordinator announces what it wants before the first meeting, and
// the partitions send their remarks before the last.
void query_announce(struct board *board, const struct row_request *request);
void query_send_remarks(const struct report *report, unsigned grain);

// Both are false if `write` was, or with `err` set if the request does not fit the table.
bool query_print_remarks(const struct report *report, const struct row_request *request,
                         struct error *err);

// The filter's patterns apply to the columns that hold such things.
bool query_print_sheet(const struct report *report, const struct sheet *sheet,
                       const struct remark_filter *filter, const struct row_request *request,
                       struct error *err);

// Adds the sheets "problems" and "skipped".
void query_add_problem_sheets(const struct problem_table *table, struct sheet_list *sheets);
