// The site's data, cut into parts that the browser loads as it needs them. web/store.js,
// web/remarks.js and web/sheets.js read what these functions write.
//
// A page for each source file would be gigabytes, and there is no server to ask. So the tables are
// written as they are, ids for text, in slices of consecutive rows. Two indexes say which slices
// mention each file and each function. A source page thus loads the few slices with its rows, and
// then only the strings that it shows. Ids come from sorted tables, so the parts are the same from
// run to run.
//
//     rows-N, messages-N   a slice of the remark table
//     cells-N              a slice of a sheet; N counts on from the remark slices
//     strings-N            a range of the catalog's strings, in blocks that unpack one by one
//     sources-N            the text of a few files
//     functions-N          the functions whose names hash to N, and the slices that mention each
//     files-0              every file, and the slices that mention each
//     manifest-0           how the rest is laid out
//     stamp-0              a hash of all that, by which an open page notices a newer report
#pragma once

#include "coordinator/site/catalog.h"
#include "coordinator/site/part.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"

// Loading a script costs as much as reading 200 KB, so parts are large.
enum {
    REMARKS_PER_SLICE = 65536, // the browser numbers a slice's messages in 16 bits
    CELLS_PER_SLICE = 131072,
    FILES_PER_SOURCE_PART = 8,
    STRING_BLOCKS_PER_PART = 16,
};

static inline size_t data_rows_per_slice(const struct sheet *sheet)
{
    return number_divide_up(CELLS_PER_SLICE, sheet->layout.column_count);
}

// A run of rows, and what they mention.
struct slice {
    const struct sheet *sheet; // NULL for remarks
    size_t first, end;
    struct id_map functions, files; // strings and files
};

struct site_data {
    struct catalog *catalog;
    struct output_folder *folder;
    struct source_finder *finder;
    ARRAY(struct slice) slices;
    ARRAY(uint32_t) string_starts; // of each block, and then the end
    uint32_t *name_hashes;         // by string, for functions
    size_t function_buckets;
};

// Each returns a hash of what it wrote. These four may run at the same time.
uint64_t data_write_remarks(struct site_data *data, size_t slice);
uint64_t data_write_cells(struct site_data *data, size_t slice);
uint64_t data_write_strings(struct site_data *data, size_t index);
uint64_t data_write_sources(struct site_data *data, size_t index);

// These come after them, in this order.
uint64_t data_write_functions(struct site_data *data);
uint64_t data_write_files(struct site_data *data);
uint64_t data_write_manifest(struct site_data *data, bool highlight);
