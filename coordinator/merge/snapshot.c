#include "coordinator/merge/snapshot.h"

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

enum { SNAPSHOT_VERSION = 1, VERSION_SIZE = 4, CHECKSUM_SIZE = 8 };

#define SNAPSHOT_MAX_SIZE (64 * GIB)
#define SEGMENT_MAX_SIZE (4 * GIB)

void snapshot_writer_init(struct snapshot_writer *writer, const struct dataset *dataset)
{
    *writer = (struct snapshot_writer){.dataset = dataset};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        for (size_t left = table_type_of(id)->segment_count(dataset->tables[id]); left; left--)
            array_push(&writer->segments, (struct packed_segment){.table = id});
        writer->starts[id + 1] = writer->segments.count;
    }
}

void snapshot_writer_free(struct snapshot_writer *writer)
{
    for (size_t i = 0; i < writer->segments.count; i++)
        buffer_free(&writer->segments.items[i].packed);
    array_free(&writer->segments);
}

void snapshot_pack_segment(struct snapshot_writer *writer, size_t segment)
{
    struct packed_segment *target = &writer->segments.items[segment];
    enum table_id id = target->table;
    struct buffer plain = {0};
    table_type_of(id)->encode(writer->dataset->tables[id], segment - writer->starts[id], &plain);
    target->plain_size = plain.size;
    compress_zstd(buffer_bytes(&plain), &target->packed);
    buffer_free(&plain);
}

void snapshot_assemble(struct snapshot_writer *writer, struct buffer *out)
{
    enum { MORE_THAN_A_HEADER = 64 };
    size_t start = out->size, room = MORE_THAN_A_HEADER;
    for (size_t i = 0; i < writer->segments.count; i++)
        room += MORE_THAN_A_HEADER + writer->segments.items[i].packed.size;
    buffer_reserve(out, room);
    buffer_add(out, SNAPSHOT_MAGIC);
    buffer_add_little_endian(out, SNAPSHOT_VERSION, VERSION_SIZE);
    pack_array(out, writer->segments.count);
    for (size_t i = 0; i < writer->segments.count; i++) {
        struct packed_segment *segment = &writer->segments.items[i];
        pack_array(out, 4);
        pack_text(out, table_type_of(segment->table)->name);
        pack_uint(out, table_type_of(segment->table)->version);
        pack_uint(out, segment->plain_size);
        pack_binary(out, buffer_bytes(&segment->packed));
        buffer_free(&segment->packed);
    }
    buffer_add_little_endian(out, hash_bytes(bytes_after(buffer_bytes(out), start)), CHECKSUM_SIZE);
}

static void pack(void *writer, size_t segment)
{
    snapshot_pack_segment(writer, segment);
}

void snapshot_encode(const struct dataset *dataset, unsigned threads, struct buffer *out)
{
    struct snapshot_writer writer;
    snapshot_writer_init(&writer, dataset);
    parallel_for(writer.segments.count, threads, pack, &writer);
    snapshot_assemble(&writer, out);
    snapshot_writer_free(&writer);
}

struct piece {
    enum table_id table;
    uint32_t ordinal; // within its table
    uint32_t version;
    uint64_t plain_size;
    struct bytes packed;
    struct error *fault;
};

struct pieces {
    ARRAY(struct piece) all;
    struct table_set *target;
    const struct input *input;
};

static bool open_envelope(struct bytes snapshot, struct bytes *body, struct error *err)
{
    if (!bytes_starts_with(snapshot, SNAPSHOT_MAGIC))
        return fail_at(err, 0, "not an optmill snapshot");
    if (snapshot.size < SNAPSHOT_MAGIC.size + VERSION_SIZE + CHECKSUM_SIZE)
        return fail_at(err, snapshot.size, "the snapshot is cut short");
    struct cursor c = cursor_over(snapshot, err);
    cursor_bytes(&c, SNAPSHOT_MAGIC.size);
    uint64_t version = cursor_uint(&c, VERSION_SIZE);
    if (version != SNAPSHOT_VERSION)
        return fail_at(err, SNAPSHOT_MAGIC.size,
                       "the snapshot has version %" PRIu64 ", and this optmill reads version %d",
                       version, SNAPSHOT_VERSION);
    *body = cursor_bytes(&c, cursor_left(&c) - CHECKSUM_SIZE);
    struct bytes summed = {snapshot.data, c.pos};
    return cursor_uint(&c, CHECKSUM_SIZE) == hash_bytes(summed) ||
           fail_at(err, summed.size, "the checksum is wrong: the snapshot is cut short or damaged");
}

static bool find_table(struct bytes name, uint64_t version, enum table_id *id, struct error *err)
{
    for (*id = 0; *id < TABLE_COUNT; ++*id) {
        const struct table_type *type = table_type_of(*id);
        if (bytes_equal(name, bytes_of(type->name)) && version && version <= type->version)
            return true;
    }
    return fail_with(err, "the table \"%.*s\", version %" PRIu64 ", needs a newer optmill",
                     BYTES_FORMAT(name), version);
}

static bool list_pieces(struct unpacker *list, struct pieces *pieces, struct error *err)
{
    uint32_t ordinals[TABLE_COUNT] = {0};
    while (list->left) {
        struct unpacker fields = unpack_array(list);
        struct bytes name = unpack_bytes(&fields);
        uint64_t version = unpack_uint(&fields);
        struct piece piece = {.plain_size = unpack_below(&fields, SEGMENT_MAX_SIZE)};
        piece.packed = unpack_bytes(&fields);
        if (error_is_set(err) || !find_table(name, version, &piece.table, err))
            return false;
        piece.version = (uint32_t)version;
        piece.ordinal = ordinals[piece.table]++;
        array_push(&pieces->all, piece);
    }
    return true;
}

static void merge_piece(void *context, size_t i)
{
    struct pieces *pieces = context;
    struct piece *piece = &pieces->all.items[i];
    struct buffer plain = {0};
    struct error err = {0};
    struct origin origin = {pieces->input, 1, piece->ordinal, piece->version};
    if (!decompress(COMPRESSION_ZSTD, piece->packed, piece->plain_size, &plain, &err) ||
        !table_set_merge(pieces->target, piece->table, buffer_bytes(&plain), &origin, &err)) {
        piece->fault = memory_alloc(1, sizeof err);
        *piece->fault = err;
    }
    buffer_free(&plain);
}

bool snapshot_merge(struct table_set *merged, struct bytes snapshot, const struct input *input,
                    unsigned threads, struct error *err)
{
    struct bytes body;
    if (!open_envelope(snapshot, &body, err))
        return false;
    struct pieces pieces = {.target = merged, .input = input};
    struct unpacker list;
    if (unpack_open(&list, body, err) && list_pieces(&list, &pieces, err))
        parallel_for(pieces.all.count, threads, merge_piece, &pieces);
    for (size_t i = 0; i < pieces.all.count; i++) {
        struct piece *piece = &pieces.all.items[i];
        if (piece->fault)
            fail_at(err, (uint64_t)(piece->packed.data - snapshot.data), "in the table \"%s\": %s",
                    table_type_of(piece->table)->name, piece->fault->what);
        free(piece->fault);
    }
    unpack_close(&list);
    array_free(&pieces.all);
    return !error_is_set(err);
}

bool snapshot_load(struct table_set *merged, const struct input *input, unsigned threads,
                   struct error *err)
{
    uint64_t size;
    int fd = file_open(input->path, &size, err);
    if (fd < 0)
        return false;
    struct stream stream;
    struct buffer content = {0};
    bool ok = stream_open(&stream, fd, size, err) &&
              stream_read_all(&stream, SNAPSHOT_MAX_SIZE, &content, err) &&
              snapshot_merge(merged, buffer_bytes(&content), input, threads, err);
    buffer_free(&content);
    stream_close(&stream);
    close(fd);
    return ok;
}
