// zlib, gzip and zstd.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

enum compression { COMPRESSION_NONE, COMPRESSION_ZLIB /* or gzip */, COMPRESSION_ZSTD };

// By the magic of a gzip or zstd file.
enum compression compression_of(struct bytes head);

// Appends one zstd frame, with a checksum.
void compress_zstd(struct bytes plain, struct buffer *out);
void compress_zstd_lightly(struct bytes plain, struct buffer *out); // larger, and quicker both ways

// Appends one zlib stream.
void compress_zlib(struct bytes plain, int level, struct buffer *out);

// The same piece by piece, with the same result. Finishing frees the compressor.
struct compressor *compressor_new(int level);
void compressor_add(struct compressor *compressor, struct bytes plain, struct buffer *out);
void compressor_finish(struct compressor *compressor, struct buffer *out);

// Appends all that `packed` holds, refusing more than `limit` bytes. Memory follows the real
// output, so `limit` may be a size that the input only claims.
bool decompress(enum compression format, struct bytes packed, uint64_t limit, struct buffer *out,
                struct error *err);

// Unpacks piece by piece. Streams laid end to end read as one.
struct decompressor *decompressor_new(enum compression format);
void decompressor_free(struct decompressor *decompressor);

// Takes from the front of `packed` and appends at most `room` bytes to `out`.
bool decompressor_step(struct decompressor *decompressor, struct bytes *packed, size_t room,
                       struct buffer *out, struct error *err);

// For when the input has run out: false if it stopped inside a stream.
bool decompressor_finish(const struct decompressor *decompressor, struct error *err);

// gzip's checksum, which starts from 0.
uint32_t checksum_crc32(uint32_t so_far, struct bytes more);
