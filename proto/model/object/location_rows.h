// The functions and variables of a finished table, worst first. They are the same whether the table
// holds them or its shards do.
#pragma once

#include "proto/model/object/location_table.h"
#include "proto/model/parcel.h"

// Each goes by the bytes that are not covered, then, but for the poor ones, by the samples that are
// lost, and then by the table's order.
enum location_ranking {
    RANKING_FUNCTIONS,      // that have variables
    RANKING_VARIABLES,      // that lose anything
    RANKING_UNIT_FUNCTIONS, // likewise, unit by unit; their files are as spelled
    RANKING_POOR_FUNCTIONS, // that are mostly not covered, and not too small for that to matter
    RANKING_CODE,           // that have code and a line, unit by unit; their files are as spelled
    RANKING_COUNT
};

// Of a shard's runs. Rows of different shards have no function in common.
#define LOCATION_ORDER "NNnnt"

struct location_row {
    struct coverage coverage;
    // The function.
    struct bytes name, file;
    uint64_t line, code_size, inlined_copies, variable_count;
    uint64_t lost_variables; // that have no location anywhere
    // Only for RANKING_VARIABLES.
    struct bytes variable, variable_file;
    uint64_t variable_line, group;
    // Only for those that go unit by unit.
    uint64_t unit, place;
};

struct location_rows *location_rows_open(const struct location_table *table,
                                         enum location_ranking ranking);
void location_rows_close(struct location_rows *rows);

uint64_t location_rows_count(const struct location_rows *rows);

// NULL at the end, and the next call starts again. If the table has shards, the texts last only
// until the next call, and a failure goes to their depot and ends the rows.
const struct location_row *location_rows_next(struct location_rows *rows);

// For a shard: stores them as a run (object_shards.h). Returns their count.
uint64_t location_rows_store(const struct location_table *table, enum location_ranking ranking,
                             const struct depot *depot);
