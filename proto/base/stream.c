#include "proto/base/stream.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <inttypes.h>

bool stream_open(struct stream *stream, int fd, uint64_t size, struct error *err)
{
    *stream = (struct stream){.fd = fd, .size = size, .packed = BYTES("")};
    char magic[4];
    size_t known = number_min(size, sizeof magic);
    if (!file_read_at(fd, 0, magic, known, err))
        return false;
    enum compression format = compression_of((struct bytes){magic, known});
    if (format != COMPRESSION_NONE)
        stream->decompressor = decompressor_new(format);
    return true;
}

void stream_close(struct stream *stream)
{
    decompressor_free(stream->decompressor);
    stream->decompressor = NULL;
    buffer_free(&stream->block);
}

static bool read_stored(struct stream *stream, size_t room, struct buffer *out, struct error *err)
{
    size_t size = number_min(room, stream->size - stream->offset);
    if (!size || !file_read_at(stream->fd, stream->offset, buffer_reserve(out, size), size, err))
        return false;
    stream->offset += size;
    out->size += size;
    return true;
}

bool stream_read(struct stream *stream, size_t room, struct buffer *out, struct error *err)
{
    if (!stream->decompressor)
        return read_stored(stream, room, out, err);
    for (size_t before = out->size;;) {
        bool ok = decompressor_step(stream->decompressor, &stream->packed, room, out, err);
        if (!ok || out->size > before)
            return ok;
        if (stream->packed.size)
            continue;
        stream->block.size = 0;
        if (!read_stored(stream, 64 * KIB, &stream->block, err)) {
            decompressor_finish(stream->decompressor, err);
            return false;
        }
        stream->packed = buffer_bytes(&stream->block);
    }
}

bool stream_read_all(struct stream *stream, uint64_t limit, struct buffer *out, struct error *err)
{
    size_t start = out->size;
    size_t room = stream->decompressor ? MIB : stream->size - stream->offset;
    bool fits = stream->decompressor || room <= limit;
    while (fits && stream_read(stream, room, out, err))
        fits = out->size - start <= limit;
    if (!fits)
        return fail_with(err, "larger than the limit of %" PRIu64 " bytes", limit);
    return !error_is_set(err);
}
