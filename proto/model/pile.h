// Records that come back in order, however many there are. Those that outgrow a depot's room go
// there as sorted *runs*, and a reader interleaves the runs, holding one parcel of each.
//
// An *order* names the fields that a record starts with: 'n' for a ULEB128, 'N' for one that goes
// largest first, and 't' for sized text. A last '*' stands for all its bytes. Records that tie stay
// as they were added, run after run.
#pragma once

#include "proto/base/arena.h"
#include "proto/model/parcel.h"

int record_compare(const char *order, struct bytes a, struct bytes b);

// All that follows the fields of the order.
struct bytes record_rest(const char *order, struct cursor *record);

// For records that are in order already. Set the first three, or fewer, and zero the rest.
struct run_writer {
    const struct depot *depot;
    unsigned grain; // see blocks.h
    uint32_t key;   // of its parcels
    struct buffer parcel;
    struct parcels stored;
};

void run_writer_add(struct run_writer *writer, struct bytes record);

// Hands the parcels over, unless `stored` is NULL.
void run_writer_finish(struct run_writer *writer, struct parcels *stored);

// Set `order`, and `depot` unless all is to stay in memory. Zero the rest.
struct pile {
    const char *order;
    const struct depot *depot;
    size_t count; // of the records that were added

    ARRAY(struct parcels) runs;
    ARRAY(struct bytes) held;
    uint64_t held_size;
    struct arena arena;
};

// Takes the record, and leaves its buffer empty for the next.
void pile_add(struct pile *pile, struct buffer *record);

// Takes the run with this key that a task has stored among these parcels.
void pile_add_run(struct pile *pile, const struct parcels *parcels, uint32_t key);

// After the last pile_add, and before the first reader.
void pile_finish(struct pile *pile);

// Also gives back the room of its runs, so the depot must still be there.
void pile_free(struct pile *pile);

struct pile_reader *pile_open(const struct pile *pile);
void pile_close(struct pile_reader *reader); // takes NULL

// It is valid until the next call, or if the pile has no runs, as long as that. NULL at the end, or
// with the depot's error set.
struct cursor *pile_next(struct pile_reader *reader);
