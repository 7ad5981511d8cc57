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
    ROLE_FUNCTION = 1,    // of a function that has a page for its remarks, in whichever partition
    ROLE_IN_SHEET = 2,    // of one that a sheet is about
    ROLE_NAMING_KEY = 4,  // an argument with this key has a linkage name as its value
    ROLE_WORDING_KEY = 8, // or text that many messages share
    ROLE_COMBINATIONS = 16
};

// Of the remarks in one file or function.
struct remark_totals {
    uint64_t all, notable; // notable: in the default view
    uint64_t hottest, hottest_notable;
};

struct site_file {
    struct remark_totals totals;
    bool has_lines;     // some line of it is named, so it is a loss if it is not found
    uint32_t last_line; // that a remark names
    bool foreign;
    // Set when the sources are written:
    enum source_status status;
    uint32_t line_count;
};

// Only then do remarks need to know its length, which changes with most edits.
static inline bool site_file_is_short(const struct site_file *file)
{
    return file->line_count < file->last_line;
}

// A row of the whole report: its slice, and then its place in that.
typedef uint64_t row_address;

// The remarks that one row stands for: see digest.h.
struct span {
    row_address first, best, last;
    uint64_t size, count; // of remarks, and of their occurrences
};

// In a build that is split, each partition has a catalog of its own remarks, and the coordinator
// one of the sheets. Totals and files are the whole build's once they are finished, though a worker
// knows of the totals only which are 0.
struct catalog {
    const struct report *report;       // NULL for rows that were packed (row_pack.h)
    const struct remark_table *topics; // has them all, under the ids that rows use
    const struct remark_table *remarks;
    struct remark_selection shown; // the site numbers its rows as these are
    uint8_t *standings;            // by row
    const struct span *spans;      // by row, if each stands for several
    ARRAY(uint32_t) slice_starts;  // by slice of remarks: its first row here; and then the end
    struct remark_totals totals;
    ARRAY(uint64_t) tally;                 // of all remarks, by topic and standing
    struct remark_totals *function_totals; // by string of the remark table
    bool has_hotness, has_estimates;
    bool indexed; // too large for a browser to read whole

    // The site's strings are the remark table's, and then these from the sheets.
    struct interner more_strings;
    struct glosses glosses; // for its strings, besides the report's
    ARRAY(uint8_t) roles;   // by string
    const uint32_t *homes;  // by string, if the table has no namesakes to tell: 1 + its file, or 0
    const uint64_t *spellings; // likewise, by argument: a hash of its path as it was read, or 0

    struct interner paths;         // in order, and a file's id is its path's
    ARRAY(struct site_file) files; // by id
    uint32_t *file_of_string;      // if a place names it; NULL if places have files' ids

    ARRAY(const struct sheet *) sheets; // the report's that have rows
    ARRAY(uint32_t *) cell_ids;         // by sheet: see catalog_cell_ids
    size_t listed_sheets;               // those after them are only runs of `functions`
    struct sheet_list own_sheets;
    const struct sheet *functions; // see function_sheet.h
};

// Takes in the remarks.
void catalog_begin(struct catalog *catalog, const struct report *report);

// Once the files are numbered, a sheet may name no new one.
void catalog_add_sheet(struct catalog *catalog, const struct sheet *sheet);
uint32_t catalog_add_file(struct catalog *catalog, struct bytes path, bool has_lines);
void catalog_number_files(struct catalog *catalog);

// Takes in only its strings and files. The caller frees the result, which is as catalog_cell_ids.
uint32_t *catalog_number_cells(struct catalog *catalog, const struct sheet *sheet);

void catalog_free(struct catalog *catalog);

static inline uint32_t catalog_file(const struct catalog *catalog, struct remark_place place)
{
    return place.file == REMARK_NO_FILE || !catalog->file_of_string
               ? place.file
               : catalog->file_of_string[place.file];
}

static inline const struct remark_topic *catalog_topic(const struct catalog *catalog,
                                                       const struct remark *remark)
{
    return remark_topic_of(catalog->topics, remark);
}

// A topic and a standing as one number, which is below the tally's count.
static inline size_t catalog_class(const struct catalog *catalog, size_t row)
{
    return (size_t)selection_at(&catalog->shown, row)->topic * STANDING_COMBINATIONS +
           catalog->standings[row];
}

static inline uint32_t catalog_string_count(const struct catalog *catalog)
{
    return (uint32_t)catalog->roles.count;
}

struct bytes catalog_string(const struct catalog *catalog, uint32_t id);

// NULL unless --demangler has spoken of it.
const struct bytes *catalog_gloss(const struct catalog *catalog, struct bytes name);

// The string, demangled if it is a linkage name; perhaps in `scratch`.
struct bytes catalog_readable(const struct catalog *catalog, uint32_t id, struct buffer *scratch);
struct bytes catalog_demangle(const struct catalog *catalog, struct bytes text,
                              struct buffer *scratch);

// By cell of one of the catalog's sheets, the id of its text: a file's for a COLUMN_SOURCE, else a
// string's. A number or an empty text has none.
const uint32_t *catalog_cell_ids(const struct catalog *catalog, const struct sheet *sheet);

struct function_address catalog_address(const struct catalog *catalog, uint32_t function);

// Stands for the string in every catalog, as remark_key does.
uint64_t catalog_key(const struct catalog *catalog, uint32_t id);

// What the site's data calls the string. Partitions share no ids, so an indexed report has keys,
// cut to what a browser's numbers hold.
static inline uint64_t catalog_written_id(const struct catalog *catalog, uint32_t id)
{
    enum { WRITTEN_BITS = 50 };
    return catalog->indexed ? catalog_key(catalog, id) >> (64 - WRITTEN_BITS) : id;
}

// Of this catalog's.
static inline bool catalog_has_remarks(const struct catalog *catalog, uint32_t id)
{
    return id < interner_count(&catalog->remarks->strings) && catalog->function_totals[id].all;
}

// Whether the list of functions has a row for it even without remarks. A name that several
// functions share is listed only for remarks that do not tell which they mean.
static inline bool catalog_lists(const struct catalog *catalog, uint32_t id)
{
    uint32_t end;
    return catalog->roles.items[id] & (ROLE_FUNCTION | ROLE_IN_SHEET) &&
           namesakes_called(catalog->remarks, id, &end) == end;
}

// Whether a remark that names the function links to its page.
static inline bool catalog_has_page(const struct catalog *catalog, uint32_t id)
{
    return catalog->roles.items[id] &
           (catalog->indexed ? ROLE_FUNCTION : ROLE_FUNCTION | ROLE_IN_SHEET);
}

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
    return !catalog->standings[row] && kind_is_miss(catalog_topic(catalog, remark)->kind);
}

void remark_totals_add(struct remark_totals *totals, const struct catalog *catalog, size_t row);
void remark_totals_merge(struct remark_totals *totals, struct cursor *c);
void remark_totals_encode(const struct remark_totals *totals, struct buffer *out);
