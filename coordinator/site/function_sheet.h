// The site's list of functions: one row for each that a remark or a sheet is about, hottest first.
#pragma once

#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/site/catalog.h"
#include "coordinator/site/id_list.h"
#include "proto/model/object/function_table.h"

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

// The same a row at a time, for a caller who adds them.
struct function_lister {
    const struct catalog *catalog;
    struct frames frames;
    struct function_reader objects;
};

struct sheet *function_lister_open(struct function_lister *lister, struct catalog *catalog);
void function_lister_close(struct function_lister *lister);

// `name` is the text's string, or any larger number if the remarks lack it. Returns the row's home.
struct bytes function_lister_fill(struct function_lister *lister, struct bytes text, uint32_t name,
                                  struct cell cells[FUNCTION_COLUMN_COUNT]);

void function_sheet_sort(struct sheet *sheet);

// Appends the rows that may lead a column, as function_sheet_of_leaders takes them.
void function_sheet_add_leaders(const struct sheet *sheet, size_t rows_per_slice,
                                struct buffer *out);

// From the partitions' LETTER_LEADERS. It takes over `first` and `last`, which stand before and
// after those.
struct sheet *function_sheet_of_leaders(struct catalog *catalog, size_t rows_per_slice,
                                        struct buffer first, struct buffer last);
