// All remarks of a build, merged. The fields are filled in when the table is finished.
#pragma once

#include "proto/base/interner.h"
#include "proto/model/remarks/remark.h"
#include "proto/model/table.h"

// One of several functions that have one linkage name, as static functions in different files may.
struct remark_namesake {
    uint32_t name; // a string, which by itself stands for "one of them, but the inputs do not tell"
    uint32_t file, line;
};

// Who says where a function is defined, the most trusted first.
enum home_witness {
    HOME_OF_CODE, // code generation, which reports at its first line
    HOME_OF_CALLER,
    HOME_OF_INLINED,
    HOME_OF_MENTION, // may be a mere declaration
    HOME_IN_OBJECT,
    HOME_WITNESS_COUNT
};

struct remark_home {
    uint32_t name, file, line;
    enum home_witness witness;
};

struct remark_table {
    // In bytewise order, so comparing two ids compares the texts.
    struct interner strings;
    ARRAY(struct remark_topic) topics;       // by pass, name, kind, side
    ARRAY(struct remark_argument) arguments; // by key, value, place
    ARRAY(struct remark_message) messages;   // in order of first use by a row
    // By file, line, column, function, topic and message; those without a place come last.
    ARRAY(struct remark) rows;
    ARRAY(struct remark_source) sources; // by file

    // A table as it was read has none of these. The one that coordinator/analysis/enrich makes of
    // it has more strings, which are in no order: tidy paths, and then an id for each namesake.
    const uint64_t *estimates; // by row: hotness from a profile; or NULL
    uint32_t *stretches;       // by row, or NULL: see coordinator/merge/blocks.h
    const struct remark_table *as_read;
    uint32_t *rows_as_read;          // by row: its index there; NULL if the rows are the same
    ARRAY(uint32_t) files;           // the strings that places name
    ARRAY(struct remark_home) homes; // by name, witness, path and line
    ARRAY(struct remark_namesake) namesakes; // by name, then the file's own name, then its path
    uint32_t first_namesake;                 // the string of the first
    bool rooted; // paths in Rust's crates start with their crate's folder

    ARRAY(uint32_t *) message_storage;
    struct remark_merge *merge; // until finished
};

static inline struct bytes remark_string(const struct remark_table *table, uint32_t id)
{
    return interner_get(&table->strings, id);
}

static inline uint32_t remark_row_as_read(const struct remark_table *table, uint32_t row)
{
    return table->rows_as_read ? table->rows_as_read[row] : row;
}

static inline const struct remark_topic *remark_topic_of(const struct remark_table *table,
                                                         const struct remark *remark)
{
    return &table->topics.items[remark->topic];
}

// These three take one of the table's own rows, not a copy.
static inline const struct remark *remark_as_read(const struct remark_table *table,
                                                  const struct remark *remark)
{
    return table->rows_as_read
               ? &table->as_read->rows.items[table->rows_as_read[remark - table->rows.items]]
               : remark;
}

static inline uint64_t remark_hotness(const struct remark_table *table, const struct remark *remark)
{
    return table->estimates ? table->estimates[remark - table->rows.items] : remark->hotness;
}

static inline enum hotness_source remark_hotness_source(const struct remark_table *table,
                                                        const struct remark *remark)
{
    return table->estimates ? HOTNESS_ESTIMATED : remark->hotness_source;
}

// 0 unless the row's function is cut into stretches.
static inline uint32_t remark_stretch(const struct remark_table *table, size_t row)
{
    return table->stretches ? table->stretches[row] : 0;
}

// The remark's first argument whose key is the string `key`, or NULL.
const struct remark_argument *remark_find_argument(const struct remark_table *table,
                                                   const struct remark *remark, uint32_t key);
