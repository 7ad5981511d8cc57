// MessagePack, of which we use unsigned integers, strings, binary and arrays.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

void pack_array(struct buffer *out, size_t count); // the items follow
void pack_uint(struct buffer *out, uint64_t value);
void pack_text(struct buffer *out, const char *text);
void pack_binary(struct buffer *out, struct bytes content);

// The unread items of an array. Like a cursor, it gives 0 or nothing after a failure.
struct unpacker {
    const struct msgpack_object *next;
    size_t left;
    struct error *err;
    struct msgpack_zone *zone; // of the outermost array only
};

// `packed` must be exactly one array, and must outlive what is read from it. It is checked before
// anything is allocated. Call unpack_close either way.
bool unpack_open(struct unpacker *unpacker, struct bytes packed, struct error *err);
void unpack_close(struct unpacker *unpacker);

uint64_t unpack_uint(struct unpacker *unpacker);
uint64_t unpack_below(struct unpacker *unpacker, uint64_t limit);
struct bytes unpack_bytes(struct unpacker *unpacker); // a string or binary
struct unpacker unpack_array(struct unpacker *unpacker);
