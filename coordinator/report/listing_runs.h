// A listing of a build that is split. Each partition prints its own rows in order, as a *run* of
// small parcels, and the coordinator interleaves the runs, holding one parcel of each.
#pragma once

#include "coordinator/merge/board.h"

// Rows go by these fields in turn, and then by partition, which is to say by function.
struct listed_row {
    struct bytes key;
    bool nowhere;
    struct bytes file;
    uint32_t line, column;

    struct bytes text; // as it is printed
};

// Set the first two and zero the rest.
struct run_writer {
    struct board *board;
    unsigned grain;
    struct buffer parcel;
};

void run_writer_add(struct run_writer *writer, const struct listed_row *row);
void run_writer_finish(struct run_writer *writer);

// After the meeting.
struct run_reader *run_reader_open(const struct board *board);
void run_reader_close(struct run_reader *reader);

// The text is valid until the next call. False at the end, or with the depot's error set.
bool run_reader_next(struct run_reader *reader, struct bytes *text);
