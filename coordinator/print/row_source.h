// Rows that a view can go through any number of times, and so need not hold.
#pragma once

#include "coordinator/print/sheet.h"

struct row_source {
    void *(*open)(const void *context, uint64_t *count);
    bool (*add_row)(void *reader, struct sheet *sheet); // false at the end
    void (*close)(void *reader);
    const void *context; // lasts as long as the sheet
};

// Gives the sheet all rows, or makes it a long one. Then a row's texts need last only until the
// next.
void row_source_fill(struct row_source source, struct sheet *sheet, bool is_long);
