// Reads a file a block at a time, unpacking it if it is gzip or zstd.
#pragma once

#include "proto/base/compression.h"

struct stream {
    int fd;                            // borrowed; -1 if all is in `packed`
    uint64_t offset, size;             // in the file as stored
    struct decompressor *decompressor; // NULL for a plain file
    struct buffer block;
    struct bytes packed;    // the unread part of `block`
    uint64_t unpacked_size; // 0 until stream_fits knows it
};

// Starts at the beginning. A reader may then move `offset` in a plain file.
// Call stream_close even if this fails.
bool stream_open(struct stream *stream, int fd, uint64_t size, struct error *err);
void stream_close(struct stream *stream);

// Over plain text in memory, which it borrows. It needs no closing.
struct stream stream_over(struct bytes text);

// Appends between 1 and `room` bytes to `out`. False at the end, and on an error, which sets `err`.
bool stream_read(struct stream *stream, size_t room, struct buffer *out, struct error *err);

// For a reader that keeps all it reads, `taken` bytes so far: call it before each read. A file that
// would pass `limit` is refused long before it has taken that much memory.
bool stream_fits(struct stream *stream, uint64_t taken, uint64_t limit, struct error *err);

// Appends all the rest, unless `out` would then hold more than `limit` bytes.
bool stream_read_all(struct stream *stream, uint64_t limit, struct buffer *out, struct error *err);

// For a file that is read in any order. One that is compressed whole is unpacked to memory, up to
// 4 GiB; `fd` is then a new descriptor or -1, even on failure, and the caller closes both.
bool stream_make_plain(int *fd, uint64_t *size, struct error *err);
