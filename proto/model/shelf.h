// Records in the work folder that are fetched by their number: the rows of a finished table that is
// too large to hold. It is quickest to take them in order.
#pragma once

#include "proto/model/parcel.h"

// Set `depot` and zero the rest.
struct shelf {
    const struct depot *depot;
    size_t count;

    struct parcels parcels;
    ARRAY(size_t) ends; // by parcel: the number after its last record's
    struct buffer last;
};

// Takes the record, and leaves its buffer empty for the next.
void shelf_add(struct shelf *shelf, struct buffer *record);

// After the last shelf_add, and before the first reader.
void shelf_finish(struct shelf *shelf);
void shelf_free(struct shelf *shelf);

// Set `shelf` and zero the rest.
struct shelf_reader {
    const struct shelf *shelf;
    struct buffer content;       // of one parcel
    ARRAY(struct bytes) records; // in that
    size_t first;                // the number of the first of those
    struct error err;
};

// Valid until the next call. It is empty after a failure, which goes to the depot's error.
struct cursor shelf_get(struct shelf_reader *reader, size_t number);

// Leaves it usable.
void shelf_reader_free(struct shelf_reader *reader);
