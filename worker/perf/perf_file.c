#include "worker/perf/perf_file.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "worker/object/section.h"
#include "worker/perf/perf_header.h"

#include <unistd.h>

enum { RECORD_HEADER_SIZE = 8, BLOCK_SIZE = 256 * 1024 };
// A compressed record is at most 64 KiB, and perf fills it from a buffer of limited size.
#define MOST_UNPACKED_AT_ONCE (256 * MIB)

// Records as they arrive, in pieces that may end anywhere.
struct inflow {
    struct buffer bytes;
    uint64_t to_skip; // data that follows a record without being part of it
    uint64_t offset;  // of `bytes` in the file
};

struct walk {
    struct perf_file *file;
    void (*take)(void *context, struct perf_record *record);
    void *context;
    struct inflow stored, unpacked;
    struct decompressor *decompressor;
    struct error *err;
};

static void take_records(struct walk *walk, struct inflow *inflow);

// All compressed records are one zstd stream, which perf never ends.
static void unpack(struct walk *walk, struct perf_record *record)
{
    struct cursor *c = &record->body;
    struct bytes packed =
        cursor_bytes(c, record->type == PERF_COMPRESSED2 ? cursor_uint(c, 8) : cursor_left(c));
    if (!walk->decompressor)
        walk->decompressor = decompressor_new(COMPRESSION_ZSTD);
    for (uint64_t total = 0, added = BLOCK_SIZE;
         (packed.size || added == BLOCK_SIZE) && cursor_ok(c); total += added) {
        size_t before = walk->unpacked.bytes.size;
        if (total > MOST_UNPACKED_AT_ONCE)
            fail_with(walk->err, "a record unpacks to more than the limit of 256 MiB");
        else
            decompressor_step(walk->decompressor, &packed, BLOCK_SIZE, &walk->unpacked.bytes,
                              walk->err);
        added = walk->unpacked.bytes.size - before;
        take_records(walk, &walk->unpacked);
    }
}

static void take_record(struct walk *walk, struct inflow *inflow, struct perf_record *record)
{
    if (record->type < PERF_ATTRIBUTES) {
        walk->take(walk->context, record);
    } else if (record->type == PERF_COMPRESSED || record->type == PERF_COMPRESSED2) {
        if (inflow == &walk->stored)
            unpack(walk, record);
        else
            fail_with(walk->err, "a compressed record holds another");
    } else if (record->type == PERF_TRACING_DATA) {
        inflow->to_skip = cursor_uint(&record->body, 4);
    } else if (record->type == PERF_AUX_TRACE) {
        inflow->to_skip = cursor_uint(&record->body, 8);
    } else if (!walk->file->walks) {
        perf_header_take_record(walk->file, record);
    }
}

// Takes the whole records from the front.
static void take_records(struct walk *walk, struct inflow *inflow)
{
    struct cursor c = cursor_over(buffer_bytes(&inflow->bytes), walk->err);
    c.big_endian = walk->file->big_endian;
    size_t done = 0;
    while (cursor_ok(&c)) {
        size_t skipped = number_min(inflow->to_skip, c.end - done);
        inflow->to_skip -= skipped;
        c.pos = done += skipped;
        if (cursor_left(&c) < RECORD_HEADER_SIZE)
            break;
        struct perf_record record = {.type = (uint32_t)cursor_uint(&c, 4)};
        record.misc = (uint32_t)cursor_uint(&c, 2);
        size_t size = cursor_uint(&c, 2);
        if (size < RECORD_HEADER_SIZE)
            fail_with(walk->err, "a record is smaller than its header");
        if (size < RECORD_HEADER_SIZE || size > c.end - done)
            break;
        record.body = c;
        record.body.end = done + size;
        take_record(walk, inflow, &record);
        done += cursor_ok(&c) ? size : 0;
    }
    buffer_consume(&inflow->bytes, done);
    inflow->offset += done;
}

static void walk_range(struct walk *walk, int fd, uint64_t start, uint64_t end)
{
    struct inflow *stored = &walk->stored;
    stored->offset = start;
    for (uint64_t size; start < end && !error_is_set(walk->err); start += size) {
        size = number_min(end - start, BLOCK_SIZE);
        if (!file_read_at(fd, start, buffer_reserve(&stored->bytes, size), size, walk->err))
            break;
        stored->bytes.size += size;
        take_records(walk, stored);
        job_progress(walk->file->job, walk->file->walks && fd == walk->file->job->fd ? size : 0);
    }
    if (stored->bytes.size || stored->to_skip || walk->unpacked.bytes.size)
        fail_with(walk->err, "cut short inside a record; the samples before it are counted");
    if (error_is_set(walk->err)) {
        walk->err->place = ERROR_AT_OFFSET;
        walk->err->position = stored->offset;
    }
    if (walk->decompressor)
        decompressor_free(walk->decompressor);
    walk->decompressor = NULL;
}

// They lie beside the file that has the header, and are numbered from 0.
static void walk_parts(struct walk *walk)
{
    struct job *job = walk->file->job;
    for (unsigned part = 0; !error_is_set(walk->err); part++) {
        const char *name = arena_printf(&job->arena, "data.%u", part);
        uint64_t size;
        int fd = job_open_companion(
            job, path_join(&job->arena, path_folder(bytes_of(job->input->path)), bytes_of(name)),
            &size, &(struct error){0});
        if (fd < 0) {
            if (!part)
                fail_with(walk->err,
                          "its samples are in data.0 and so on, which are not beside it");
            return;
        }
        walk_range(walk, fd, 0, size);
        close(fd);
        if (error_is_set(walk->err))
            error_add_prefix(walk->err, "in %s", name);
    }
}

bool perf_file_walk(struct perf_file *file, void (*take)(void *context, struct perf_record *record),
                    void *context, struct error *err)
{
    struct walk walk = {.file = file, .take = take, .context = context, .err = err};
    walk_range(&walk, file->fd, file->data_start, file->data_end);
    if (file->in_parts)
        walk_parts(&walk);
    buffer_free(&walk.stored.bytes);
    buffer_free(&walk.unpacked.bytes);
    file->walks++;
    return !error_is_set(err);
}

struct bytes perf_file_build_id(const struct perf_file *file, struct bytes path)
{
    uint32_t id;
    return interner_find(&file->paths, path, &id) ? file->build_ids.items[id] : BYTES("");
}

void perf_file_close(struct perf_file *file)
{
    array_free(&file->events);
    id_map_free(&file->ids);
    array_free(&file->id_events);
    interner_free(&file->paths);
    array_free(&file->build_ids);
}
