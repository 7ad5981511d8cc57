#include "coordinator/merge/snapshot.h"

#include "coordinator/merge/snapshot_format.h"
#include "proto/base/cursor.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/stream.h"
#include "proto/wire/claim.h"
#include "proto/wire/pack.h"

#include <inttypes.h>
#include <unistd.h>

#define CONTENT_MAX_SIZE (64 * GIB)
#define PART_MAX_SIZE (4 * GIB)
#define FIRST_PART_OFFSET (SNAPSHOT_MAGIC.size + SNAPSHOT_VERSION_SIZE)

enum { MOST_PARTS_NAMED = 100 };

// A part's body. It borrows from `storage`, or from the snapshot.
struct body {
    struct bytes name, frame;
    uint64_t version, plain_size;
    struct buffer storage;
};

static struct bytes read_range(const struct snapshot *snapshot, uint64_t offset, uint64_t size,
                               struct buffer *storage, struct error *err)
{
    if (offset > snapshot->size || size > snapshot->size - offset)
        error_record(err, ERROR_AT_OFFSET, snapshot->size, "the snapshot is cut short");
    else if (snapshot->content.size)
        return (struct bytes){snapshot->content.data + offset, size};
    else if (file_read_at(snapshot->fd, offset, buffer_reserve(storage, size), size, err))
        return (struct bytes){storage->data, size};
    return BYTES("");
}

static uint64_t read_number(const struct snapshot *snapshot, uint64_t offset, size_t width,
                            struct error *err)
{
    struct buffer storage = {0};
    struct cursor c = cursor_over(read_range(snapshot, offset, width, &storage, err), err);
    uint64_t number = cursor_uint(&c, width);
    buffer_free(&storage);
    return number;
}

static void unpack_fields(struct unpacker *fields, struct body *body)
{
    body->name = unpack_bytes(fields);
    body->version = unpack_uint(fields);
    body->plain_size = unpack_below(fields, PART_MAX_SIZE);
    body->frame = unpack_bytes(fields);
}

// Empty after a failure.
static struct bytes read_checked(const struct snapshot *snapshot, const struct snapshot_part *part,
                                 struct buffer *storage, struct error *err)
{
    if (part->size > PART_MAX_SIZE) {
        file_refuse_size("it is larger", PART_MAX_SIZE, err);
        return BYTES("");
    }
    struct bytes packed = read_range(snapshot, part->offset, part->size, storage, err);
    if (snapshot->has_heads) {
        struct cursor c = cursor_over(packed, err);
        uint64_t size = cursor_uint(&c, SNAPSHOT_NUMBER_SIZE);
        uint64_t checksum = cursor_uint(&c, SNAPSHOT_NUMBER_SIZE);
        packed = bytes_after(packed, c.pos);
        if (size != packed.size || checksum != hash_bytes(packed))
            fail_with(err, "the checksum is wrong");
    }
    return error_is_set(err) ? BYTES("") : packed;
}

static bool decode_body(struct bytes packed, struct body *body, struct error *err)
{
    struct unpacker fields;
    if (unpack_open(&fields, packed, err))
        unpack_fields(&fields, body);
    unpack_close(&fields);
    return !error_is_set(err);
}

// The caller frees `storage` either way.
static bool read_body(const struct snapshot *snapshot, const struct snapshot_part *part,
                      struct body *body, struct error *err)
{
    struct bytes packed = read_checked(snapshot, part, &body->storage, err);
    return !error_is_set(err) && decode_body(packed, body, err);
}

static bool unpack_body(const struct body *body, const char *name, uint32_t version,
                        struct buffer *plain, struct error *err)
{
    if (!bytes_equal(body->name, bytes_of(name)) || !body->version || body->version > version)
        return fail_with(err, "\"%.*s\", version %" PRIu64 ", needs a newer optmill",
                         BYTES_FORMAT(body->name), body->version);
    return decompress(COMPRESSION_ZSTD, body->frame, body->plain_size, plain, err);
}

static bool load_content(struct snapshot *snapshot, struct stream *stream, struct error *err)
{
    bool ok = stream_read_all(stream, CONTENT_MAX_SIZE, &snapshot->content, err);
    snapshot->size = snapshot->content.size;
    return ok;
}

// Version 1 is one MessagePack array of bodies, and then one checksum. A body ends with its frame.
static bool list_version_1(struct snapshot *snapshot, struct error *err)
{
    struct bytes all = buffer_bytes(&snapshot->content);
    if (all.size < FIRST_PART_OFFSET + SNAPSHOT_NUMBER_SIZE)
        return fail_at(err, all.size, "the snapshot is cut short");
    all.size -= SNAPSHOT_NUMBER_SIZE;
    if (read_number(snapshot, all.size, SNAPSHOT_NUMBER_SIZE, err) != hash_bytes(all))
        return fail_at(err, all.size,
                       "the checksum is wrong: the snapshot is cut short or damaged");
    struct unpacker list;
    if (unpack_open(&list, bytes_after(all, FIRST_PART_OFFSET), err)) {
        struct buffer opening = {0};
        pack_array(&opening, list.left);
        for (uint64_t offset = FIRST_PART_OFFSET + opening.size; list.left;) {
            struct unpacker fields = unpack_array(&list);
            struct body body = {0};
            unpack_fields(&fields, &body);
            if (error_is_set(err))
                break;
            uint64_t end = (uint64_t)(body.frame.data - all.data) + body.frame.size;
            array_push(&snapshot->parts, (struct snapshot_part){offset, .size = end - offset});
            offset = end;
        }
        buffer_free(&opening);
    }
    unpack_close(&list);
    return !error_is_set(err);
}

static bool list_from_index(struct snapshot *snapshot, struct error *err)
{
    uint64_t end = snapshot->size - SNAPSHOT_NUMBER_SIZE;
    uint64_t start = read_number(snapshot, end, SNAPSHOT_NUMBER_SIZE, err);
    struct body body = {0};
    bool ok =
        start < end &&
        read_number(snapshot, start, SNAPSHOT_NUMBER_SIZE, err) + SNAPSHOT_PART_HEAD_SIZE ==
            end - start &&
        read_body(snapshot, &(struct snapshot_part){start, .size = end - start}, &body, err) &&
        unpack_body(&body, PART_INDEX, 1, &snapshot->index, err);
    buffer_free(&body.storage);
    struct cursor c = cursor_over(buffer_bytes(&snapshot->index), err);
    uint64_t offset = FIRST_PART_OFFSET;
    while (ok && cursor_left(&c)) {
        struct snapshot_part part = {offset, .name = cursor_sized(&c)};
        offset += part.size = SNAPSHOT_PART_HEAD_SIZE + cursor_below(&c, PART_MAX_SIZE);
        cursor_uint(&c, SNAPSHOT_NUMBER_SIZE); // its head has the checksum too
        part.label = cursor_sized(&c);
        array_push(&snapshot->parts, part);
        ok = offset <= start;
    }
    return ok && cursor_ok(&c) && offset == start;
}

// Each part's head says where the next one starts.
static void list_by_walking(struct snapshot *snapshot)
{
    struct error err = {0};
    uint64_t offset = FIRST_PART_OFFSET;
    snapshot->parts.count = 0;
    while (snapshot->size - offset >= SNAPSHOT_PART_HEAD_SIZE) {
        uint64_t size = read_number(snapshot, offset, SNAPSHOT_NUMBER_SIZE, &err);
        if (!size || size > snapshot->size - offset - SNAPSHOT_PART_HEAD_SIZE)
            break;
        array_push(&snapshot->parts,
                   (struct snapshot_part){offset, .size = SNAPSHOT_PART_HEAD_SIZE + size});
        offset += SNAPSHOT_PART_HEAD_SIZE + size;
    }
    error_record(&snapshot->index_damage, ERROR_AT_OFFSET, offset,
                 "the snapshot is cut short, or its index is damaged; anything from here on is "
                 "left out");
}

static bool list_parts(struct snapshot *snapshot, struct stream *stream, struct error *err)
{
    if (stream->decompressor && !load_content(snapshot, stream, err))
        return false;
    struct buffer storage = {0};
    bool ours =
        snapshot->size >= SNAPSHOT_MAGIC.size &&
        bytes_equal(read_range(snapshot, 0, SNAPSHOT_MAGIC.size, &storage, err), SNAPSHOT_MAGIC);
    buffer_free(&storage);
    if (!ours)
        return fail_at(err, 0, "not an optmill snapshot");
    uint64_t version = read_number(snapshot, SNAPSHOT_MAGIC.size, SNAPSHOT_VERSION_SIZE, err);
    if (version == 1)
        return (snapshot->content.size || load_content(snapshot, stream, err)) &&
               list_version_1(snapshot, err);
    if (version != SNAPSHOT_VERSION)
        return fail_at(err, SNAPSHOT_MAGIC.size,
                       "the snapshot has version %" PRIu64 ", and this optmill reads 1 to %d",
                       version, SNAPSHOT_VERSION);
    snapshot->has_heads = true;
    snapshot->indexed = list_from_index(snapshot, &(struct error){0});
    if (!snapshot->indexed)
        list_by_walking(snapshot);
    return true;
}

bool snapshot_open(struct snapshot *snapshot, const struct input *input, struct error *err)
{
    *snapshot = (struct snapshot){.input = input};
    snapshot->fd = file_open(input->path, &snapshot->size, err);
    if (snapshot->fd < 0)
        return false;
    struct stream stream;
    bool ok = stream_open(&stream, snapshot->fd, snapshot->size, err) &&
              list_parts(snapshot, &stream, err);
    stream_close(&stream);
    return ok;
}

void snapshot_close(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->parts.count; i++)
        free(snapshot->parts.items[i].damage);
    array_free(&snapshot->parts);
    buffer_free(&snapshot->content);
    buffer_free(&snapshot->index);
    if (snapshot->fd >= 0)
        close(snapshot->fd);
}

void snapshot_note_damage(struct snapshot *snapshot, size_t number, const struct error *cause)
{
    struct snapshot_part *part = &snapshot->parts.items[number];
    if (part->damage)
        return;
    struct buffer which = {0};
    if (part->name.size)
        buffer_printf(&which, " (%.*s%s%.*s)", BYTES_FORMAT(part->name),
                      part->label.size ? ", from the function " : "", BYTES_FORMAT(part->label));
    part->damage = memory_zeroed(1, sizeof *part->damage);
    error_record(part->damage, ERROR_AT_OFFSET, part->offset, "part %zu of %zu%s is left out: %s",
                 number + 1, snapshot->parts.count, buffer_text(&which), cause->what);
    buffer_free(&which);
}

bool snapshot_is_whole(struct snapshot *snapshot, struct error *err)
{
    struct body body = {0};
    *err = snapshot->index_damage;
    for (size_t i = 0; i < snapshot->parts.count && !error_is_set(err); i++) {
        struct error cause = {0};
        if (!read_body(snapshot, &snapshot->parts.items[i], &body, &cause))
            error_record(err, ERROR_AT_OFFSET, snapshot->parts.items[i].offset, "%s", cause.what);
    }
    buffer_free(&body.storage);
    return !error_is_set(err);
}

bool snapshot_unpack(struct snapshot *snapshot, size_t part, const char *name, uint32_t version,
                     struct buffer *plain)
{
    struct body body = {0};
    struct error err = {0};
    if (!read_body(snapshot, &snapshot->parts.items[part], &body, &err) ||
        !unpack_body(&body, name, version, plain, &err))
        snapshot_note_damage(snapshot, part, &err);
    buffer_free(&body.storage);
    return !error_is_set(&err);
}

bool snapshot_copy_part(struct snapshot *snapshot, size_t part, struct buffer *out)
{
    struct buffer storage = {0};
    struct error err = {0};
    buffer_add_sized(out, read_checked(snapshot, &snapshot->parts.items[part], &storage, &err));
    if (error_is_set(&err))
        snapshot_note_damage(snapshot, part, &err);
    buffer_free(&storage);
    return !error_is_set(&err);
}

bool snapshot_unpack_copy(struct bytes copy, const char *name, uint32_t version,
                          struct buffer *plain, struct error *err)
{
    struct body body = {0};
    return decode_body(copy, &body, err) && unpack_body(&body, name, version, plain, err);
}

static bool is_beside_tables(struct bytes name)
{
    return bytes_equal(name, BYTES(PART_INDEX)) || bytes_equal(name, BYTES(PART_GUIDE)) ||
           bytes_equal(name, BYTES(PART_JOINS));
}

static bool merge_body(const struct body *body, struct origin origin, struct table_set *merged,
                       struct error *err)
{
    enum table_id id = 0;
    while (id + 1 < TABLE_COUNT && !bytes_equal(body->name, bytes_of(table_type_of(id)->name)))
        id++;
    struct buffer plain = {0};
    origin.version = (uint32_t)body->version;
    bool ok = unpack_body(body, table_type_of(id)->name, table_type_of(id)->version, &plain, err) &&
              table_set_merge(merged, id, buffer_bytes(&plain), &origin, err);
    buffer_free(&plain);
    return ok;
}

void snapshot_merge_part(struct snapshot *snapshot, size_t part, struct table_set *merged)
{
    struct origin origin = {snapshot->input, 1, .ordinal = (uint32_t)part};
    struct body body = {0};
    struct error err = {0};
    if (!read_body(snapshot, &snapshot->parts.items[part], &body, &err) ||
        (!is_beside_tables(body.name) && !merge_body(&body, origin, merged, &err)))
        snapshot_note_damage(snapshot, part, &err);
    buffer_free(&body.storage);
}

struct merging {
    struct snapshot *snapshot;
    struct table_set *merged;
};

static void merge_one(void *context, size_t part)
{
    const struct merging *merging = context;
    snapshot_merge_part(merging->snapshot, part, merging->merged);
}

void snapshot_merge_all(struct snapshot *snapshot, struct table_set *merged, unsigned threads)
{
    parallel_for(snapshot->parts.count, threads, merge_one, &(struct merging){snapshot, merged});
}

bool snapshot_report_damage(const struct snapshot *snapshot, struct table_set *merged)
{
    const char *path = snapshot->input->path;
    size_t damaged = 0;
    for (size_t i = 0; i < snapshot->parts.count; i++)
        if (snapshot->parts.items[i].damage && damaged++ < MOST_PARTS_NAMED)
            table_set_add_problem(merged, path, SEVERITY_DAMAGED, snapshot->parts.items[i].damage);
    struct error rest = {0};
    if (damaged > MOST_PARTS_NAMED) {
        fail_with(&rest, "%zu more parts are left out", damaged - MOST_PARTS_NAMED);
        table_set_add_problem(merged, path, SEVERITY_DAMAGED, &rest);
    }
    bool lacks_index = error_is_set(&snapshot->index_damage);
    if (lacks_index)
        table_set_add_problem(merged, path, SEVERITY_DAMAGED, &snapshot->index_damage);
    return damaged < snapshot->parts.count || (!damaged && !lacks_index);
}
