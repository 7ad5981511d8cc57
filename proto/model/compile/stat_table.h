// LLVM's counters (TABLE_COUNTERS) and timers (TABLE_TIMERS), as the compilers printed them. The
// two differ only in their measures. A reader collects its rows in a table of its own and encodes
// that.
//
// One compile may print the same figures as text and as JSON, so do not add these rows up: use
// coordinator/analysis/compile/stat_totals.h.
#pragma once

#include "proto/model/pile.h"
#include "proto/model/shelf.h"
#include "proto/model/string_refs.h"
#include "proto/model/table.h"

// A timer's measures. A counter has one, its value.
enum measure {
    MEASURE_WALL, // this and the next two in nanoseconds
    MEASURE_USER,
    MEASURE_SYSTEM,
    MEASURE_MEMORY, // bytes, in two's complement: a pass may free more than it takes
    MEASURE_INSTRUCTIONS,
    MEASURE_COUNT
};

enum { COUNTER_WIDTH = 1, TIMER_WIDTH = MEASURE_COUNT };

enum stat_form { STAT_JSON, STAT_TEXT, STAT_FORM_COUNT };

struct stat_row {
    uint32_t group; // a string: a counter's component, or a timer's group as JSON names it
    uint32_t name;  // a string; text gives a description where JSON gives a name
    uint32_t count; // of printed rows that were added into this one
};

// One text table; or, of one JSON object, the counters or the timers that text prints as one table.
struct stat_block {
    uint32_t path; // a string
    enum stat_form form;
    uint64_t ordinal; // among the file's blocks
    uint64_t compile; // the same for the blocks that one compile left in this file
    // Of the values alone, as text rounds them: the same for both forms of one table.
    uint64_t signature;
    // Timers: what the Total row holds beyond the sum of the rounded rows, in two's complement.
    uint64_t rounding[MEASURE_SYSTEM + 1];
    uint64_t torn_rows;  // left out, because another writer cut them
    uint64_t stray_rows; // left out, because no table is certain to be theirs
    size_t first_row, row_count;
};

struct stat_table {
    size_t width;                    // measures in a row; set it, and zero the rest
    struct interner strings;         // once finished: in bytewise order
    ARRAY(struct stat_block) blocks; // once finished: by path and ordinal
    ARRAY(struct stat_row) rows;     // once finished, take them from a stat_reader
    ARRAY(uint64_t) values;

    // If the rows outgrew memory. Once it is finished, the shelf has a record for each block.
    struct pile stored;
    struct shelf shelf;
};

// Those of one block.
struct stat_rows {
    const struct stat_row *items;
    const uint64_t *values;
    size_t count, width;
};

static inline const uint64_t *stat_rows_values(struct stat_rows rows, size_t row)
{
    return &rows.values[row * rows.width];
}

// Set `table` and zero the rest.
struct stat_reader {
    const struct stat_table *table;
    struct shelf_reader shelved;
    ARRAY(struct stat_row) rows;
    ARRAY(uint64_t) values;
};

// Valid until the next call. It is quickest to ask in order.
struct stat_rows stat_reader_get(struct stat_reader *reader, size_t block);
void stat_reader_free(struct stat_reader *reader);

static inline struct bytes stat_string(const struct stat_table *table, uint32_t id)
{
    return interner_get(&table->strings, id);
}

static inline uint64_t *stat_values(const struct stat_table *table, size_t row)
{
    return &table->values.items[row * table->width];
}

// Appends a row whose values are 0, and returns them.
uint64_t *stat_table_add_row(struct stat_table *table, struct stat_row row);

// Adds a row's values to another's.
void stat_values_add(uint64_t *sums, const uint64_t *values, size_t width);

// Whether a timer of the group "pass" is named as the new pass manager names its passes.
// The others belong to the legacy manager, which runs code generation.
bool timer_is_ir_pass(struct bytes name);

// Whether a timer of the group "pass" only runs other passes, and includes their time.
bool timer_is_wrapper(struct bytes name);

// Whether a compile's last table is of this group: the one that times it as a whole, or for opt
// and llc their parser's.
bool timer_group_ends_compile(struct bytes group);

// Appends a segment of a reader's table.
void stat_table_encode(const struct stat_table *table, struct buffer *segment);

// For the table's own code (stat_store.c).
extern const struct sharding stat_sharding;
void stat_table_shelve(struct stat_table *table); // in place of finishing it
uint64_t stat_rows_hash(struct stat_rows rows);

// Leaves the table empty and usable.
void stat_table_free(struct stat_table *table);
