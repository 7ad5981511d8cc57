#include "proto/base/compression.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { ZLIB_OR_GZIP_HEADER = 32, DEFLATE_STEP = 64 * 1024 };

struct decompressor {
    ZSTD_DCtx *zstd; // NULL for zlib
    z_stream zlib;
    bool at_stream_end;
};

enum compression compression_of(struct bytes head)
{
    if (bytes_starts_with(head, BYTES("\x1F\x8B")))
        return COMPRESSION_ZLIB;
    // The second magic is the skippable frame that pzstd starts with.
    if (bytes_starts_with(head, BYTES("\x28\xB5\x2F\xFD")) ||
        bytes_starts_with(head, BYTES("\x50\x2A\x4D\x18")))
        return COMPRESSION_ZSTD;
    return COMPRESSION_NONE;
}

// With room for the bound, compressing can only fail for want of memory.
static void compress_at(int level, struct bytes plain, struct buffer *out)
{
    ZSTD_CCtx *context = memory_checked(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t bound = ZSTD_compressBound(plain.size);
    size_t size =
        ZSTD_compress2(context, buffer_reserve(out, bound), bound, plain.data, plain.size);
    ZSTD_freeCCtx(context);
    memory_checked(ZSTD_isError(size) ? NULL : out->data);
    out->size += size;
}

struct compressor {
    z_stream zlib;
};

struct compressor *compressor_new(int level)
{
    struct compressor *compressor = memory_zeroed(1, sizeof *compressor);
    return memory_checked(deflateInit(&compressor->zlib, level) == Z_OK ? compressor : NULL);
}

static void deflate_into(z_stream *zlib, int flush, struct buffer *out)
{
    do {
        zlib->next_out = (Bytef *)buffer_reserve(out, DEFLATE_STEP);
        zlib->avail_out = DEFLATE_STEP;
        deflate(zlib, flush);
        out->size += DEFLATE_STEP - zlib->avail_out;
    } while (!zlib->avail_out);
}

void compressor_add(struct compressor *compressor, struct bytes plain, struct buffer *out)
{
    for (; plain.size; plain = bytes_after(plain, GIB)) {
        compressor->zlib.next_in = (const Bytef *)plain.data;
        compressor->zlib.avail_in = (uInt)number_min(plain.size, GIB);
        deflate_into(&compressor->zlib, Z_NO_FLUSH, out);
    }
}

void compressor_finish(struct compressor *compressor, struct buffer *out)
{
    deflate_into(&compressor->zlib, Z_FINISH, out);
    deflateEnd(&compressor->zlib);
    free(compressor);
}

void compress_zstd(struct bytes plain, struct buffer *out)
{
    compress_at(1, plain, out);
}

void compress_zstd_lightly(struct bytes plain, struct buffer *out)
{
    compress_at(-3, plain, out);
}

void compress_zlib(struct bytes plain, int level, struct buffer *out)
{
    struct compressor *compressor = compressor_new(level);
    compressor_add(compressor, plain, out);
    compressor_finish(compressor, out);
}

struct decompressor *decompressor_new(enum compression format)
{
    struct decompressor *decompressor = memory_zeroed(1, sizeof *decompressor);
    if (format == COMPRESSION_ZSTD)
        decompressor->zstd = memory_checked(ZSTD_createDCtx());
    else if (inflateInit2(&decompressor->zlib, MAX_WBITS + ZLIB_OR_GZIP_HEADER) != Z_OK)
        memory_checked(NULL);
    return decompressor;
}

void decompressor_free(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (decompressor->zstd)
        ZSTD_freeDCtx(decompressor->zstd);
    else
        inflateEnd(&decompressor->zlib);
    free(decompressor);
}

static bool step_zstd(struct decompressor *decompressor, struct bytes *packed, size_t room,
                      struct buffer *out, struct error *err)
{
    ZSTD_inBuffer input = {packed->data, packed->size, 0};
    ZSTD_outBuffer output = {buffer_reserve(out, room), room, 0};
    size_t status = ZSTD_decompressStream(decompressor->zstd, &output, &input);
    *packed = bytes_after(*packed, input.pos);
    out->size += output.pos;
    decompressor->at_stream_end = status == 0;
    return !ZSTD_isError(status) ||
           fail_with(err, "the zstd data is damaged: %s", ZSTD_getErrorName(status));
}

static bool step_zlib(struct decompressor *decompressor, struct bytes *packed, size_t room,
                      struct buffer *out, struct error *err)
{
    z_stream *zlib = &decompressor->zlib;
    if (decompressor->at_stream_end)
        inflateReset(zlib);
    zlib->next_in = (const Bytef *)packed->data;
    zlib->avail_in = (uInt)number_min(packed->size, GIB);
    zlib->next_out = (Bytef *)buffer_reserve(out, room);
    zlib->avail_out = (uInt)number_min(room, GIB);
    int status = inflate(zlib, Z_NO_FLUSH);
    *packed = bytes_after(*packed, (size_t)((const char *)zlib->next_in - packed->data));
    out->size = (size_t)((char *)zlib->next_out - out->data);
    decompressor->at_stream_end = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ||
           fail_with(err, "the compressed data is damaged: %s",
                     zlib->msg ? zlib->msg : zError(status));
}

bool decompressor_step(struct decompressor *decompressor, struct bytes *packed, size_t room,
                       struct buffer *out, struct error *err)
{
    if (decompressor->at_stream_end && !packed->size)
        return true;
    return (decompressor->zstd ? step_zstd : step_zlib)(decompressor, packed, room, out, err);
}

bool decompressor_finish(const struct decompressor *decompressor, struct error *err)
{
    return decompressor->at_stream_end || fail_with(err, "the compressed data is cut short");
}

bool decompress(enum compression format, struct bytes packed, uint64_t limit, struct buffer *out,
                struct error *err)
{
    struct decompressor *decompressor = decompressor_new(format);
    size_t start = out->size, before;
    bool ok;
    do {
        before = out->size;
        uint64_t likely = number_max(before - start, packed.size * 8) + 4 * KIB;
        uint64_t room = number_min(likely, number_add(limit - (before - start), 1));
        ok = decompressor_step(decompressor, &packed, room, out, err);
        if (out->size - start > limit)
            ok = fail_with(err, "the data unpacks to more than %" PRIu64 " bytes", limit);
    } while (ok && (packed.size || out->size > before));
    ok = ok && decompressor_finish(decompressor, err);
    decompressor_free(decompressor);
    return ok;
}

uint32_t checksum_crc32(uint32_t so_far, struct bytes more)
{
    return (uint32_t)crc32_z(so_far, (const Bytef *)more.data, more.size);
}
