#include "worker/remarks/bitstream_meta.h"

#include "proto/base/path.h"
#include "proto/wire/object_format.h"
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
            meta->strings.size = 0;
            buffer_add(&meta->strings, record.blob);
            meta->has_strings = true;
        } else if (record.code == RECORD_EXTERNAL_FILE) {
            meta->external_file.size = 0;
            buffer_add(&meta->external_file, record.blob);
            meta->has_external_file = true;
        }
    }
    bitstream_leave_block(stream, block);
    return !error_is_set(err);
}

bool bitstream_read_meta(struct bitstream *stream, struct bitstream_meta *meta, struct error *err)
{
    *meta = (struct bitstream_meta){0};
    if (!bitstream_has_magic(stream, BYTES(BITSTREAM_MAGIC), err))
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

void bitstream_meta_free(struct bitstream_meta *meta)
{
    buffer_free(&meta->strings);
    buffer_free(&meta->external_file);
}

void bitstream_pad(struct buffer *content)
{
    memset(buffer_reserve(content, BITSTREAM_PADDING), 0, BITSTREAM_PADDING);
}

// A file that is not Mach-O has no such section, whatever else goes wrong in reading it.
static bool load_section(int fd, uint64_t start, uint64_t size, struct buffer *out)
{
    struct error ignored = {0};
    struct image image;
    struct macho macho;
    struct section section;
    image_open(&image, fd, start, size);
    bool found = macho_open(&macho, &image, &ignored) &&
                 macho_section(&macho, ".remarks", &section, &ignored) && section.size &&
                 image_copy(&image, section.start, buffer_reserve(out, section.size), section.size,
                            &ignored);
    out->size = found ? section.size : 0;
    bitstream_pad(out);
    macho_close(&macho);
    image_close(&image);
    return found;
}

static bool load_section_of_slice(int fd, uint64_t size, struct bytes processor, struct buffer *out)
{
    struct error ignored = {0};
    struct image image;
    struct macho_slice slice;
    bool found = false;
    image_open(&image, fd, 0, size);
    bool universal =
        object_format_of(image_head(&image, OBJECT_MAGIC_SIZE, &ignored)) == FORMAT_UNIVERSAL;
    for (size_t i = 0; universal && !found && macho_slice_at(&image, i, &slice, &ignored); i++)
        found = bytes_equal(processor, bytes_of(slice.processor));
    image_close(&image);
    return found && load_section(fd, slice.start, slice.size, out);
}

// `processor` is empty for an object that has only one.
static bool strings_in_object(struct job *job, struct bytes stem, struct bytes processor,
                              struct buffer *strings)
{
    struct buffer section = {0};
    struct error ignored = {0};
    uint64_t size;
    const char *path = arena_printf(&job->arena, "%.*s.o", BYTES_FORMAT(stem));
    int fd = job_open_companion(job, path, &size, &ignored);
    if (fd < 0)
        return false;
    bool found = processor.size ? load_section_of_slice(fd, size, processor, &section)
                                : load_section(fd, 0, size, &section);
    close(fd);
    struct bitstream stream = bitstream_over(buffer_bytes(&section));
    struct bitstream_meta meta = {0};
    found = found && bitstream_read_meta(&stream, &meta, &ignored) && meta.has_strings;
    if (found)
        buffer_add(strings, buffer_bytes(&meta.strings));
    bitstream_meta_free(&meta);
    bitstream_free(&stream);
    buffer_free(&section);
    return found;
}

bool bitstream_find_strings(struct job *job, struct buffer *strings, struct error *err)
{
    struct bytes path = bytes_of(job->input->path), name = path_name(path);
    const char *suffix = bytes_find(name, BYTES(".opt."));
    suffix = suffix ? suffix : memrchr(name.data, '.', name.size);
    suffix = suffix ? suffix : name.data + name.size;
    if (strings_in_object(job, bytes_between(path.data, suffix), BYTES(""), strings))
        return true;
    // With several architectures, x-arm64.opt.bitstream belongs to a slice of x.o.
    const char *dash = memrchr(name.data, '-', (size_t)(suffix - name.data));
    if (dash && dash + 1 < suffix &&
        strings_in_object(job, bytes_between(path.data, dash), bytes_between(dash + 1, suffix),
                          strings))
        return true;
    return fail_with(err, "the remarks' strings are missing: this compiler keeps them only in a "
                          "Mach-O object, and none beside this file has them; save remarks as YAML "
                          "(-fsave-optimization-record=yaml)");
}
