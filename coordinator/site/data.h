// The site's data, cut into parts that the browser loads as it needs them. docs/site.md says which
// page loads which.
//
// A page for each source file would be gigabytes, and there is no server to ask. So the tables are
// written as they are, ids for text, in slices of consecutive rows. Ids come from sorted tables, so
// the parts are the same from run to run. Slices of all kinds share one numbering.
//
// A small report is read whole to answer a question, so its slices are few and share their strings.
// An indexed one is read a few slices at a time, so each brings its own, and depends on nothing but
// its rows and the list of files. Any worker can then write it: see site_stages.h.
//
//     rows-N, messages-N   a slice of the remark table, or of copies (data_blocks.c, digest.h)
//     cells-N              a slice of a sheet, or its leaders (leaders.h)
//     files-N              a slice of the files, with the slices that mention each
//     strings-N            the strings of slice N; in a small report, a range of all strings
//     sources-N            the text of a few files
//     functions-N          the functions whose names hash to N, and the slices that mention each
//     namesakes-N          the names of functions that share a linkage name
//     paths-N              the files and folders whose paths hash to N
//     folders-N            what one large folder holds
//     grams-N              which slices may hold the grams that hash to N (signature.h)
//     slices-0             how promising each slice of remarks is
//     manifest-0           how the rest is laid out
//     stamp-0              a hash of all that, by which an open page notices a newer report
#pragma once

#include "coordinator/merge/blocks.h"
#include "coordinator/site/bare_functions.h"
#include "coordinator/site/digest.h"
#include "coordinator/site/id_list.h"
#include "coordinator/site/part.h"
#include "coordinator/site/signature.h"
#include "coordinator/site/slice_cuts.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"

enum {
    FILES_PER_SLICE = 1024,
    FILES_PER_SOURCE_PART = 8,
    NAMESAKES_PER_PART = 1024,
};

// Of a report that is not indexed, with its paths: a browser gets through no more in half a second.
#define SMALL_STRING_BYTES (32 * MIB)

enum slice_kind {
    SLICE_REMARKS,
    SLICE_CELLS,
    SLICE_LEADERS,
    SLICE_FILES,
    SLICE_SCATTERED,
    SLICE_DIGEST
};

// A run of rows, and what they mention.
struct slice {
    enum slice_kind kind;
    const struct catalog *catalog; // that has its rows; NULL unless it is to be written here
    const struct sheet *sheet;     // of cells or leaders
    struct digest digest;          // whose bundles are its rows
    const uint32_t *scattered;     // or these are
    size_t first, end;

    // Set when it is written, here or by a task:
    size_t size;
    struct id_list functions, files; // that its rows are about; the former only here
    struct signature *signature;     // if searches read it, and the report is indexed
    struct remark_totals totals;
};

struct slice_run {
    uint32_t first, count;
};

// A block's functions have slices of the list of functions, and room for copies of all their
// remarks.
struct block_slices {
    uint64_t functions, remarks; // only the coordinator knows these
    uint64_t name;               // its block_hash
    uint32_t first_cells, first_copies;
};

// What all writers of an indexed report agree on.
struct site_plan {
    unsigned grain;
    struct slice_cuts cuts;
    ARRAY(struct block_slices) blocks; // as `blocks` of the data has them
    size_t searched_slices;            // copies of remarks come after those
    size_t first_digest;               // one for each order, and then one for each of these:
    struct id_list digested_files;
};

struct site_data {
    struct catalog *catalog;
    const struct blocks *blocks;
    struct part_sink sink;
    unsigned threads;
    // Of all that is written. It is part of every address, so that a browser's cache never mixes
    // two nights' reports.
    _Atomic uint64_t stamp;

    struct site_plan plan;
    ARRAY(struct slice) slices;

    // For a catalog with remarks of its own, in an indexed report.
    struct id_list scattered;  // rows, by function
    struct slice_run *copies;  // by string
    struct buffer own_leaders; // see function_sheet.h

    // The coordinator's.
    struct source_finder *finder;
    ARRAY(struct slice_run) sheet_slices; // by listed sheet, and then the functions'; less leaders
    size_t first_file_slice;
    ARRAY(uint32_t) string_starts; // in a small report: of each part, and then the end
    struct id_list namesakes;      // their strings, by name
    ARRAY(struct long_sheet) long_sheets;
    struct parcels function_lists; // of the slices that `cells` tasks wrote
    struct pile signatures;        // see data_grams.c
    struct bare_search bare_search;
    const struct sheet *bare_functions; // those without remarks, in an indexed report
};

static inline size_t data_remark_slices(const struct site_data *data)
{
    return data->catalog->totals.all
               ? (data->catalog->indexed ? data->plan.cuts.all.count + 1
                                         : data->catalog->slice_starts.count - 1)
               : 0;
}

size_t data_rows_per_slice(const struct site_data *data, size_t columns);

// data_plan.c. What a catalog's remarks add to the plan, for LETTER_PLAN.
struct buffer data_survey(const struct site_data *data);

// The coordinator's, before the catalog has the sheets: makes the report indexed if it has many
// rows.
void data_plan_size(struct site_data *data);

// The coordinator's: decides whether the report is indexed, and lays out the slices.
void data_plan(struct site_data *data);

// The files and the plan, for everyone else. Decoding lays out slices that are all empty.
void data_plan_encode(const struct site_data *data, struct buffer *out);
void data_plan_decode(struct site_data *data, struct cursor *c);

void data_free(struct site_data *data);

// data_blocks.c. Fills in the slices that are by function, for the catalog's own remarks.
void data_plan_blocks(struct site_data *data);

// data_slices.c. Gives the catalog the slices of remarks that it has rows of.
void data_claim_remarks(struct site_data *data, const struct catalog *catalog);

// The same for the digests of the orders, and for that of one of the plan's files, if it pays.
void data_claim_order_digests(struct site_data *data, const struct catalog *catalog);
void data_claim_file_digest(struct site_data *data, size_t index, const struct catalog *catalog);

// Runs jobs on the data's threads, and adds what they return to the stamp.
void data_run(struct site_data *data, uint64_t (*job)(struct site_data *, size_t), size_t count);

// Writes all slices that have a catalog.
void data_write_slices(struct site_data *data);

// The same on a worker, which also stores what the coordinator must know of them, as LETTER_SLICES.
void data_send_slices(struct site_data *data);
void data_decode_slices(struct site_data *data, struct cursor *c);

// Each writes the part or parts of one index, and returns a hash of what it wrote. Those of one
// paragraph may run at the same time, after all of the paragraphs before.
uint64_t data_write_sources(struct site_data *data, size_t index);
uint64_t data_write_shared_strings(struct site_data *data, size_t index);
uint64_t data_write_namesakes(struct site_data *data, size_t index);

uint64_t data_write_remarks(struct site_data *data, size_t index);
uint64_t data_write_cells(struct site_data *data, size_t index);

uint64_t data_write_functions(struct site_data *data);
uint64_t data_write_files(struct site_data *data);

uint64_t data_write_grams(struct site_data *data);

uint64_t data_write_manifest(struct site_data *data, bool highlight);

// The coordinator's: takes a slice's signature, if it has one, for data_write_grams.
void data_put_signature_aside(struct site_data *data, size_t slice);

// Where the catalog's functions are, for LETTER_FUNCTIONS. Call it once its slices are written.
struct buffer data_list_functions(const struct site_data *data);

// How many parts of a kind there are.
size_t data_function_buckets(const struct site_data *data);
size_t data_path_buckets(const struct site_data *data);
size_t data_gram_shards(const struct site_data *data);

// What the browser finds a function or a path by.
uint32_t data_name_hash(struct bytes name);

// Adds to the part's texts what it takes to show and link these files. Unless `measured`, a
// file's length is left out if site_file_is_short is false.
void data_add_file_records(struct part *part, const struct catalog *catalog,
                           const struct id_map *files, bool measured);
