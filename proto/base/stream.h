// Reads a file a block at a time, unpacking it if it is gzip or zstd.
#pragma once

#include "proto/base/compression.h"

struct stream {
    int fd;                            // borrowed
    uint64_t offset, size;             // in the file as stored
    struct decompressor *decompressor; // NULL for a plain file
    struct buffer block;
    struct bytes packed; // the unread part of `block`
};

// Starts at the beginning. A reader may then move `offset` in a plain file.
// Call stream_close even if this fails.
bool stream_open(struct stream *stream, int fd, uint64_t size, struct error *err);
void stream_close(struct stream *stream);

// Appends between 1 and `room` bytes to `out`. False at the end, and on an error, which sets `err`.
bool stream_read(struct stream *stream, size_t room, struct buffer *out, struct error *err);

// Appends all the rest, refusing more than `limit` bytes.
bool stream_read_all(struct stream *stream, uint64_t limit, struct buffer *out, struct error *err);
