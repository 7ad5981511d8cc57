// Records that come back in order, however many there are. Those that outgrow a limit go to the
// work folder as sorted *runs*, and a reader interleaves the runs, holding one parcel of each.
//
// An *order* names the fields that a record starts with: 'n' for a ULEB128 and 't' for sized text.
// A last '*' stands for all its bytes. Records that tie stay as they were added, run after run.
#pragma once

#include "coordinator/merge/reduce.h"
#include "proto/base/arena.h"

int record_compare(const char *order, struct bytes a, struct bytes b);

// All that follows the fields of the order.
struct bytes record_rest(const char *order, struct cursor *record);

// For records that are in order already. Set the first two and zero the rest.
struct run_writer {
    const struct depot *depot;
    unsigned grain;
    struct buffer parcel;
    struct parcels stored;
};

void run_writer_add(struct run_writer *writer, struct bytes record);

// Hands the parcels over, unless `stored` is NULL.
void run_writer_finish(struct run_writer *writer, struct parcels *stored);

// Set `order`, and `farm` unless all is to stay in memory. Zero the rest.
struct pile {
    const char *order;
    const struct reduce_farm *farm;
    size_t count; // of the records that were added

    ARRAY(struct parcels) runs;
    ARRAY(struct held_record) held;
    uint64_t held_size;
    struct arena arena;
};

// Takes the record, and leaves its buffer empty for the next.
void pile_add(struct pile *pile, struct buffer *record);

// Takes the run that a task has stored among these parcels.
void pile_add_run(struct pile *pile, const struct parcels *parcels);

// After the last pile_add, and before the first reader.
void pile_finish(struct pile *pile);
void pile_free(struct pile *pile);

struct pile_reader *pile_open(const struct pile *pile);
void pile_close(struct pile_reader *reader);

// It is valid until the next call. NULL at the end, or with the depot's error set.
struct cursor *pile_next(struct pile_reader *reader);
