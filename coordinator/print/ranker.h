// Fills a sheet with rows that come in any order and number. If they outgrow the depot's room, the
// sheet becomes a long one.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/model/pile.h"

struct ranker {
    struct sheet *sheet;
    struct pile rows;
    // Before each row, the caller puts the fields of the order here, and may set its home.
    struct buffer key;
    struct bytes home;
    // For a caller whose texts last as long as the sheet, and who has no depot and no homes.
    bool borrows;
};

// The order is a pile's, and `depot` may be NULL.
struct ranker ranker_begin(struct sheet *sheet, const char *order, const struct depot *depot);

// One cell for each column. It copies their texts, unless it borrows.
void ranker_add_cells(struct ranker *ranker, const struct cell *cells);
#define ranker_add_row(ranker, ...) ranker_add_cells(ranker, (const struct cell[]){__VA_ARGS__})

void ranker_end(struct ranker *ranker);
