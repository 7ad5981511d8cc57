#include "worker/remarks/bitstream_meta.h"

#include "proto/base/path.h"
#include "proto/base/stream.h"
#include "worker/object/macho.h"

#include <inttypes.h>
#include <unistd.h>

enum { RECORD_CONTAINER = 1, RECORD_REMARK_VERSION, RECORD_STRINGS, RECORD_EXTERNAL_FILE };
enum { NEWEST_VERSION = 1 };

static bool read_meta_block(struct bitstream *stream, struct bit_block *block,
                            struct bitstream_meta *meta, struct error *err)
{
    for (struct bit_record record; bitstream_next_record(stream, block, &record, err);) {
        if (record.code == RECORD_CONTAINER && record.count) {
            meta->version = record.values[0];
            meta->has_version = meta->version <= NEWEST_VERSION;
            if (!meta->has_version)
                return fail_at(err, block->offset,
                               "bitstream version %" PRIu64 " is too new; save remarks as YAML",
                               meta->version);
        } else if (record.code == RECORD_REMARK_VERSION && record.count && record.values[0]) {
            meta->has_version = false;
            return fail_at(err, block->offset,
                           "remark version %" PRIu64 " is too new; save remarks as YAML",
                           record.values[0]);
        } else if (record.code == RECORD_STRINGS) {
            meta->strings = record.blob;
            meta->has_strings = true;
        } else if (record.code == RECORD_EXTERNAL_FILE) {
            meta->external_file = record.blob;
            meta->has_external_file = true;
        }
    }
    bitstream_leave_block(stream, block);
    return !error_is_set(err);
}

bool bitstream_read_meta(struct bitstream *stream, struct bitstream_meta *meta, struct error *err)
{
    *meta = (struct bitstream_meta){0};
    if (!bytes_starts_with(stream->input, BYTES(BITSTREAM_MAGIC)))
        return fail_at(err, 0, "this is not a bitstream remark file");
    size_t start = stream->offset;
    bool ok = true;
    for (struct bit_block block; ok && bitstream_next_block(stream, &block, err);)
        if (block.id == BITSTREAM_BLOCK_INFO)
            ok = bitstream_read_block_info(stream, &block, err);
        else if (block.id == BLOCK_META)
            ok = read_meta_block(stream, &block, meta, err);
        else
            meta->remark_count += block.id == BLOCK_REMARK;
    stream->offset = start;
    if (!meta->has_version)
        return fail_at(err, start, "the container's version is missing");
    return !error_is_set(err);
}

bool bitstream_load(int fd, uint64_t size, struct buffer *out, struct error *err)
{
    struct stream stream;
    bool ok = stream_open(&stream, fd, size, err) &&
              stream_read_all(&stream, BITSTREAM_SIZE_LIMIT, out, err);
    stream_close(&stream);
    memset(buffer_reserve(out, BITSTREAM_PADDING), 0, BITSTREAM_PADDING);
    return ok;
}

// If `remark_file` is not empty, the section must name it.
static bool strings_in_image(struct bytes image, struct bytes remark_file, struct bytes *strings)
{
    struct error ignored = {0};
    struct macho macho;
    struct bitstream_meta meta = {0};
    if (!macho_has_magic(image))
        return false;
    if (macho_open(&macho, image, &ignored)) {
        const struct macho_section *section =
            macho_find_section(&macho, BYTES("__LLVM"), BYTES("__remarks"));
        struct bitstream stream = bitstream_over(section ? section->content : BYTES(""));
        bitstream_read_meta(&stream, &meta, &ignored);
        bitstream_free(&stream);
    }
    macho_close(&macho);
    *strings = meta.strings;
    return meta.has_strings &&
           (!remark_file.size || bytes_starts_with(remark_file, path_name(meta.external_file)));
}

static bool strings_in_object(struct bytes image, struct bytes remark_file, bool must_name_it,
                              struct bytes *strings)
{
    size_t slices = macho_slice_count(image);
    for (size_t i = 0; i < slices; i++) {
        struct error ignored = {0};
        struct bytes slice;
        if (macho_slice(image, i, &slice, &ignored) &&
            strings_in_image(slice, remark_file, strings))
            return true;
    }
    return strings_in_image(image, must_name_it ? remark_file : BYTES(""), strings);
}

static bool load_object(struct job *job, struct bytes stem, struct buffer *object)
{
    struct error ignored = {0};
    uint64_t size;
    int fd = job_open_companion(job, arena_printf(&job->arena, "%.*s.o", BYTES_FORMAT(stem)), &size,
                                &ignored);
    if (fd < 0)
        return false;
    object->size = 0;
    bool ok = bitstream_load(fd, size, object, &ignored);
    close(fd);
    return ok;
}

bool bitstream_find_strings(struct job *job, struct buffer *object, struct bytes *strings,
                            struct error *err)
{
    struct bytes path = bytes_of(job->input->path), name = path_name(path);
    const char *suffix = bytes_find(name, BYTES(".opt."));
    suffix = suffix ? suffix : memrchr(name.data, '.', name.size);
    suffix = suffix ? suffix : name.data + name.size;
    if (load_object(job, bytes_between(path.data, suffix), object) &&
        strings_in_object(buffer_bytes(object), name, false, strings))
        return true;
    // With several architectures, x-arm64.opt.bitstream belongs to a slice of x.o.
    const char *dash = memrchr(name.data, '-', (size_t)(suffix - name.data));
    if (dash && load_object(job, bytes_between(path.data, dash), object) &&
        strings_in_object(buffer_bytes(object), name, true, strings))
        return true;
    return fail_with(err, "the remarks' strings are missing: this compiler keeps them only in a "
                          "Mach-O object, and none beside this file has them; save remarks as YAML "
                          "(-fsave-optimization-record=yaml)");
}
