// Rows of a catalog on their way to another task, with all that it takes to show them. Unlike a
// segment, a pack has what enriching and triage found, and its files have the whole report's ids.
#pragma once

#include "coordinator/site/digest.h"
#include "proto/base/id_map.h"

void row_pack_range(const struct catalog *catalog, size_t first, size_t end, struct buffer *out);

// The best row of each bundle, and what it stands for.
void row_pack_digest(const struct catalog *catalog, const struct digest *digest,
                     struct buffer *out);

// A catalog of some packs' rows, in the order of the whole table. It must not move.
struct unpacked_rows {
    struct catalog catalog;

    struct remark_table table;
    ARRAY(uint8_t) standings;
    ARRAY(struct span) spans;
    ARRAY(uint32_t) homes;
    struct id_map string_keys, argument_keys;
    ARRAY(uint64_t) spellings; // by argument
    struct interner messages;
};

// Takes the parcels at a port, which must be in the order of their functions wherever they have
// rows at one place. It borrows the files, topics and totals of `whole`. A failure goes to the
// depot.
void rows_unpack(struct unpacked_rows *rows, const struct catalog *whole,
                 const struct parcels *parcels, enum port port, const struct depot *depot);

void unpacked_rows_free(struct unpacked_rows *rows);
