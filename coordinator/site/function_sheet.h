// The site's list of functions: one row for each that a remark or a sheet is about, hottest first.
#pragma once

#include "coordinator/site/catalog.h"
#include "coordinator/site/id_list.h"

enum function_column {
    FUNCTION_NAME,
    FUNCTION_FILE,
    FUNCTION_LINE,
    FUNCTION_HOTNESS,
    FUNCTION_NOTABLE,
    FUNCTION_REMARKS,
    FUNCTION_SIZE,
    FUNCTION_INSTRUCTIONS,
    FUNCTION_STACK,
    FUNCTION_COLUMN_COUNT
};

// In an indexed report no one has all rows. Those of each block are in order of name, and those of
// the functions without remarks follow. The sheet that stands for them has only their leaders.

// Before a meeting: partitions ask what the objects say of their functions, and the coordinator
// tells.
void function_sheet_share(const struct catalog *catalog);

// A row for each of these strings. Like those below, the sheet is the catalog's.
struct sheet *function_sheet_build(struct catalog *catalog, const struct id_list *functions);

void function_sheet_sort(struct sheet *sheet);

// Appends the rows that may lead a column, as function_sheet_of_leaders takes them.
void function_sheet_add_leaders(const struct sheet *sheet, size_t rows_per_slice,
                                struct buffer *out);

// From the partitions' LETTER_LEADERS. It takes over `first` and `last`, which stand before and
// after those.
struct sheet *function_sheet_of_leaders(struct catalog *catalog, size_t rows_per_slice,
                                        struct buffer first, struct buffer last);
