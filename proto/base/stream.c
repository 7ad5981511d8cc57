#include "proto/base/stream.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <sys/mman.h>

#define TAKEN_ON_TRUST (128 * MIB)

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

struct stream stream_over(struct bytes text)
{
    return (struct stream){.fd = -1, .size = text.size, .packed = text};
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
    if (!size)
        return false;
    if (stream->fd < 0)
        memcpy(buffer_reserve(out, size), stream->packed.data + stream->offset, size);
    else if (!file_read_at(stream->fd, stream->offset, buffer_reserve(out, size), size, err))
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

// Unpacks the whole file a second time, keeping nothing.
static uint64_t measure(const struct stream *original, uint64_t limit)
{
    struct stream stream;
    struct buffer block = {0};
    struct error damage = {0}; // which the real read will meet too
    uint64_t size = 0;
    for (bool more = stream_open(&stream, original->fd, original->size, &damage);
         more && size <= limit; block.size = 0) {
        more = stream_read(&stream, 256 * KIB, &block, &damage);
        size += block.size;
    }
    stream_close(&stream);
    buffer_free(&block);
    return size;
}

bool stream_fits(struct stream *stream, uint64_t taken, uint64_t limit, struct error *err)
{
    if (!stream->decompressor)
        stream->unpacked_size = taken + (stream->size - stream->offset);
    else if (taken > TAKEN_ON_TRUST && !stream->unpacked_size)
        stream->unpacked_size = measure(stream, limit);
    if (number_max(taken, stream->unpacked_size) <= limit)
        return true;
    return file_refuse_size(stream->decompressor ? "it unpacks to more" : "larger", limit, err);
}

bool stream_read_all(struct stream *stream, uint64_t limit, struct buffer *out, struct error *err)
{
    size_t room = stream->decompressor ? MIB : stream->size - stream->offset;
    while (stream_fits(stream, out->size, limit, err) && stream_read(stream, room, out, err))
        continue;
    return !error_is_set(err);
}

bool stream_make_plain(int *fd, uint64_t *size, struct error *err)
{
    struct stream stream;
    struct buffer block = {0};
    if (stream_open(&stream, *fd, *size, err) && stream.decompressor) {
        *size = 0;
        *fd = memfd_create("unpacked", MFD_CLOEXEC);
        if (*fd < 0)
            fail_with(err, "cannot unpack: %m");
        while (*fd >= 0 && stream_fits(&stream, *size, 4 * GIB, err) &&
               stream_read(&stream, MIB, &block, err) &&
               file_write(*fd, buffer_bytes(&block), err)) {
            *size += block.size;
            block.size = 0;
        }
    }
    buffer_free(&block);
    stream_close(&stream);
    return !error_is_set(err);
}
