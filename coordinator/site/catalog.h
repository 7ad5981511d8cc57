// Numbers every string and source file that the site shows, and sums up each file and function.
#pragma once

#include "coordinator/names/namesakes.h"
#include "coordinator/report/views/view.h"
#include "coordinator/site/markup.h"
#include "coordinator/sources/sources.h"

// Why the default view hides a remark, besides its kind.
enum standing {
    STANDING_FOREIGN = 1,     // neither its function nor its file is the project's
    STANDING_BOOKKEEPING = 2, // it reports no decision
    STANDING_MADE_GOOD = 4,   // a later pass did what this one missed, or had the last word
    STANDING_COMBINATIONS = 8,
};

enum string_role {
    ROLE_SYMBOL = 1,   // a linkage name
    ROLE_FUNCTION = 2, // of a function that has a page
};

// Of the remarks in one file or function.
struct remark_totals {
    uint64_t all, notable; // notable: in the default view
    uint64_t hottest, hottest_notable;
};

struct site_file {
    struct remark_totals totals;
    bool sought; // some line of it is named
    bool foreign;
    // Set when the sources are written:
    enum source_status status;
    uint32_t line_count;
};

struct catalog {
    const struct report *report;
    const struct remark_table *remarks;
    struct remark_selection shown; // the site numbers its rows as these are
    uint8_t *standings;            // by row
    struct remark_totals totals;
    bool has_hotness, has_estimates;

    // The site's strings are the remark table's, and then these from the sheets.
    struct interner more_strings;
    ARRAY(uint8_t) roles; // by string

    struct interner paths;         // in order, and a file's id is its path's
    ARRAY(struct site_file) files; // by id
    uint32_t *file_of_string;      // by string of the remark table, if a place names it

    struct sheet_list own_sheets;
    ARRAY(const struct sheet *) sheets; // the report's that have rows, and `functions`
    ARRAY(uint32_t *) cell_ids;         // by sheet: see catalog_cell_ids
    const struct sheet *functions;      // see function_sheet.h
};

void catalog_build(struct catalog *catalog, const struct report *report);
void catalog_free(struct catalog *catalog);

static inline uint32_t catalog_string_count(const struct catalog *catalog)
{
    return (uint32_t)catalog->roles.count;
}

struct bytes catalog_string(const struct catalog *catalog, uint32_t id);

// The string, demangled if it is a linkage name; perhaps in `scratch`.
struct bytes catalog_readable(const struct catalog *catalog, uint32_t id, struct buffer *scratch);

// By cell of one of the catalog's sheets, the id of its text: a file's for a COLUMN_SOURCE, else a
// string's. A number or an empty text has none.
const uint32_t *catalog_cell_ids(const struct catalog *catalog, const struct sheet *sheet);

struct function_address catalog_address(const struct catalog *catalog, uint32_t function);

static inline bool kind_is_miss(uint32_t kind)
{
    return kind == REMARK_MISSED || kind == REMARK_FAILURE;
}

// The site tells three kinds of remark apart; this is also their class in the stylesheet.
static inline const char *kind_family(uint32_t kind)
{
    return kind_is_miss(kind) ? "missed" : kind == REMARK_PASSED ? "passed" : "analysis";
}

// What precedes the pass of a remark from opt-diff.
static inline const char *side_sign(uint32_t side)
{
    return side == REMARK_ADDED ? "+" : side == REMARK_REMOVED ? "-" : "";
}

// Whether the default view shows the row.
static inline bool catalog_is_notable(const struct catalog *catalog, size_t row)
{
    const struct remark *remark = selection_at(&catalog->shown, row);
    return !catalog->standings[row] &&
           kind_is_miss(remark_topic_of(catalog->remarks, remark)->kind);
}

void remark_totals_add(struct remark_totals *totals, const struct catalog *catalog, size_t row);
