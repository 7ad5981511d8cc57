// The protocol's frames: header lines, a blank line, and as many bytes as Content-Length says.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

// Zero-initialise it.
struct frame_reader {
    struct buffer input;
    size_t taken;
    uint64_t to_skip; // what is left of a body that is too long
    bool is_lost;     // after a bad header: all up to the next Content-Length is dropped
};

void frame_reader_add(struct frame_reader *reader, struct bytes more);
void frame_reader_free(struct frame_reader *reader);

// Takes a frame: its body, valid until more is added, or else a fault in `err`. False if more input
// is needed first.
bool frame_reader_next(struct frame_reader *reader, struct bytes *body, struct error *err);

void frame_add(struct buffer *out, struct bytes body);
