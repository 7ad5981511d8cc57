// A neutral table. Views build sheets; the HTML, text, JSON and CSV printers know nothing else.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_SYMBOL,   // a linkage name, demangled when shown
    COLUMN_FUNCTION, // the same, and the row is about this function: it joins the function's page
    COLUMN_PATH,     // a file or folder
    COLUMN_SOURCE,   // a source file: a link, with the next COLUMN_LINE
    COLUMN_LINE,     // this and all below are numbers
    COLUMN_NUMBER,   // an index or an id: shown as it is
    COLUMN_HEX,      // an address or a hash: a "0x" string in JSON, which has no 64-bit integers
    COLUMN_COUNT,
    COLUMN_BYTES,
    COLUMN_MICROSECONDS,
    COLUMN_PERCENT, // in hundredths of a percent
};

struct column {
    const char *key; // in JSON and CSV: lower_case
    const char *title;
    enum column_type type;
    // If set, a cell leads to the rows of the sheet of this name that have the same value in their
    // column with the same key.
    const char *details;
};

// Text is borrowed: from the dataset, or from the sheet's arena.
struct cell {
    const char *text; // NULL in a cell of a number column
    uint64_t number;  // or the text's size
};

enum chart {
    CHART_NONE,
    CHART_BARS,      // the first rows as bars: the first column labels them
    CHART_HISTOGRAM, // all rows as upright bars, in order
    CHART_SHARES,    // all rows as the parts of one bar
    CHART_TREE,      // rows in depth-first order, with a number column "depth" that starts at 0
    CHART_FLAME,     // such a tree as a flame graph; a row's value includes its children's
    CHART_LINE_HEAT, // values beside source lines: needs a COLUMN_SOURCE and a COLUMN_LINE
};

// What a sheet is to the printers and commands, which never go by its name.
enum sheet_role {
    SHEET_TABLE,
    SHEET_FINDINGS,      // a card for each row
    SHEET_VERDICT,       // goes under the verdict, at the top
    SHEET_HOT_FUNCTIONS, // where the time goes: the first column is a function
    SHEET_ALL_FUNCTIONS, // a row for each function that has a page
};

struct sheet_layout {
    const char *name;    // for `query --table` and report.json: lower_case
    const char *section; // the heading that it shares with related sheets
    const char *title;
    const char *note; // a sentence on how to read it, or NULL
    const struct column *columns;
    size_t column_count;
    enum chart chart;
    size_t chart_column; // holds the chart's values
    // How many rows the overview, report.txt and report.json show; 0 keeps it out of those.
    // The site and `query` have all rows.
    size_t brief_rows;
    enum sheet_role role;
    // If not 0, a bit for each of some number columns: a row has details only if one is not 0.
    uint32_t details_if;
    bool anchored;   // in a page, "#NAME-1" leads to its first row
    bool of_remarks; // made from the remarks that the filters chose, so not to be filtered again
};

struct sheet;

// Takes a sheet's rows a page at a time, as long as it is true. Their texts last only for the call.
struct page_sink {
    bool (*take)(void *context, struct sheet *page);
    void *context;
};

// Rows are in the order to show them: worst or largest first, with every tie broken by content.
struct sheet {
    struct sheet_layout layout;
    ARRAY(struct cell) cells;  // row by row
    ARRAY(struct bytes) homes; // see sheet_home
    size_t rows_elsewhere;     // if it holds only some of its table's
    // Set in a *long* sheet, which holds only its brief rows, or its first: gives all of its rows.
    // Call it through report_read_pages.
    void (*read_pages)(const struct sheet *sheet, size_t rows_per_page, struct page_sink sink);
    const void *source;  // for that function
    struct pile *ranked; // its own, if ranker.h filled it
    struct arena arena;
};

struct sheet_list {
    ARRAY(struct sheet *) sheets;
};

// Copies the layout, but not what it points to. Printers leave out a sheet that has no rows.
struct sheet *sheet_list_add(struct sheet_list *list, const struct sheet_layout *layout);
const struct sheet *sheet_list_find(const struct sheet_list *list, const char *name);
const struct sheet *sheet_list_in_role(const struct sheet_list *list, enum sheet_role role);
void sheet_list_free(struct sheet_list *list);

// One cell for each column.
void sheet_add_cells(struct sheet *sheet, const struct cell *cells, size_t count);
#define sheet_add_row(sheet, ...) \
    sheet_add_cells(sheet, (const struct cell[]){__VA_ARGS__}, \
                    sizeof((const struct cell[]){__VA_ARGS__}) / sizeof(struct cell))

// Appends a row of a sheet with the same columns, with a copy of its texts.
void sheet_copy_row(struct sheet *to, const struct sheet *from, size_t row);

// Frees its rows and its arena, and leaves it usable.
void sheet_clear(struct sheet *sheet);

// The file that defines the function that a row is about, where several have its name; or else
// empty. A view need only give it where no COLUMN_SOURCE names that file: see report.c.
struct bytes sheet_home(const struct sheet *sheet, size_t row);
void sheet_set_home(struct sheet *sheet, size_t row, struct bytes file);

static inline struct cell cell_text(struct bytes text)
{
    return (struct cell){text.size ? text.data : "", text.size};
}

static inline struct cell cell_number(uint64_t number)
{
    return (struct cell){NULL, number};
}

// A number that is not known: shown blank, and null in JSON.
static inline struct cell cell_blank(void)
{
    return (struct cell){"", 0};
}

// For a COLUMN_PERCENT; rounded down, and blank if `whole` is 0.
struct cell cell_share(uint64_t part, uint64_t whole);

static inline struct bytes cell_bytes(struct cell cell)
{
    return (struct bytes){cell.text, cell.number};
}

static inline bool column_is_number(const struct column *column)
{
    return column->type >= COLUMN_LINE;
}

static inline bool column_is_symbol(const struct column *column)
{
    return column->type == COLUMN_SYMBOL || column->type == COLUMN_FUNCTION;
}

// Whether its cells name the function that their row is about.
static inline bool column_is_subject(const struct column *column)
{
    return column->type == COLUMN_FUNCTION || (column->type == COLUMN_SYMBOL && column->details);
}

static inline size_t sheet_row_count(const struct sheet *sheet)
{
    return sheet->cells.count / sheet->layout.column_count;
}

static inline size_t sheet_total_rows(const struct sheet *sheet)
{
    return sheet_row_count(sheet) + sheet->rows_elsewhere;
}

static inline const struct cell *sheet_row(const struct sheet *sheet, size_t row)
{
    return &sheet->cells.items[row * sheet->layout.column_count];
}
