// The site's data, cut into parts that the browser loads as it needs them. docs/site.md says which
// page loads which.
//
// A page for each source file would be gigabytes, and there is no server to ask. So the tables are
// written as they are, ids for text, in slices of consecutive rows. Ids come from sorted tables, so
// the parts are the same from run to run. Slices of all kinds share one numbering.
//
//     rows-N, messages-N   a slice of the remark table, or of copies (scattered.h, digest.h)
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

#include "coordinator/site/digest.h"
#include "coordinator/site/id_list.h"
#include "coordinator/site/part.h"
#include "coordinator/site/scattered.h"
#include "coordinator/site/signature.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"

enum {
    FILES_PER_SLICE = 1024,
    FILES_PER_SOURCE_PART = 8,
    NAMES_PER_HASH_JOB = 16384,
    NAMESAKES_PER_PART = 1024,
};

// A small report is read whole to answer a question, so its slices are few and share their strings.
// An indexed one is read a few slices at a time, so each brings its own.
struct data_layout {
    bool indexed;
    size_t remarks_per_slice; // the browser numbers a slice's messages in 16 bits
    size_t cells_per_slice;
};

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
    const struct sheet *sheet;   // of cells or leaders
    const struct digest *digest; // whose bundles are its rows
    const uint32_t *scattered;   // or these are
    size_t first, end;
    // Set when it is written:
    struct id_list functions, files; // that its rows are about
    struct signature *signature;     // if searches read it, and the report is indexed
    struct remark_totals totals;
};

struct site_data {
    struct catalog *catalog;
    struct output_folder *folder;
    struct source_finder *finder;
    struct data_layout layout;
    ARRAY(struct slice) slices;
    size_t first_file_slice, searched_slices; // copies of remarks come after those
    ARRAY(uint32_t) string_starts;            // in a small report: of each part, and then the end
    uint32_t *name_hashes;                    // by string, for functions
    struct scattered scattered;
    struct digests digests;
};

static inline size_t data_rows_per_slice(const struct site_data *data, const struct sheet *sheet)
{
    return number_divide_up(data->layout.cells_per_slice, sheet->layout.column_count);
}

// Sets the layout, and all slices but those that copy remarks, which must be chosen first.
void data_plan(struct site_data *data);
void data_plan_copies(struct site_data *data);
void data_free(struct site_data *data);

// Each writes the part or parts of one index, and returns a hash of what it wrote. Those of one
// paragraph may run at the same time, after all of the paragraphs before.
uint64_t data_write_sources(struct site_data *data, size_t index);
uint64_t data_write_shared_strings(struct site_data *data, size_t index);
uint64_t data_write_namesakes(struct site_data *data, size_t index);
uint64_t data_hash_names(struct site_data *data, size_t index); // writes nothing

uint64_t data_write_remarks(struct site_data *data, size_t index);
uint64_t data_write_cells(struct site_data *data, size_t index);

uint64_t data_write_functions(struct site_data *data);
uint64_t data_write_files(struct site_data *data);

uint64_t data_write_grams(struct site_data *data, size_t index);
uint64_t data_write_manifest(struct site_data *data, bool highlight);

// How many parts of a kind there are.
size_t data_function_buckets(const struct site_data *data);
size_t data_path_buckets(const struct site_data *data);
size_t data_gram_shards(const struct site_data *data);

// What the browser finds a function or a path by.
uint32_t data_name_hash(struct bytes name);

// Adds to the part's texts what it takes to show and link these files.
void data_add_file_records(struct part *part, const struct catalog *catalog,
                           const struct id_map *files);
