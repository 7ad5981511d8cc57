#include "proto/model/object/object_shards.h"

#include "proto/base/compression.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"

void object_cut_begin(struct buffer *out, enum cut_mark mark, uint64_t content)
{
    buffer_add_byte(out, mark);
    buffer_add_little_endian(out, content, HASH_SIZE);
}

enum cut_mark object_cut_open(struct cursor *c, const struct origin *origin, uint64_t *content)
{
    enum cut_mark mark = cursor_left(c) && !origin->version ? c->file[c->pos] : 0;
    if (mark != MARK_OUTLINE && mark != MARK_PIECE)
        return 0;
    c->pos++;
    *content = cursor_uint(c, HASH_SIZE);
    return mark;
}

uint64_t object_cut_key(const struct object_source *source, uint64_t content)
{
    return hash_mix(hash_mix(hash_bytes(source->path), source->role), content);
}

void object_store_packed(const struct depot *depot, uint32_t segment,
                         const struct object_source *source, struct bytes body)
{
    struct buffer plain = {0}, packed = {0};
    object_source_encode(source, &plain);
    buffer_add(&plain, body);
    buffer_add_uleb(&packed, plain.size);
    compress_zstd(buffer_bytes(&plain), &packed);
    depot->store(depot, PORT_OF_PACKED, segment, buffer_bytes(&packed));
    buffer_free(&plain);
    buffer_free(&packed);
}

struct object_shards *object_shards_new(size_t segment_count, const char *order)
{
    struct object_shards *shards = memory_zeroed(1, sizeof *shards);
    shards->packed = memory_zeroed(segment_count, sizeof(const struct parcel *));
    shards->segment_count = segment_count;
    for (size_t i = 0; i < MOST_RANKINGS; i++)
        shards->rankings[i].order = order;
    pthread_mutex_init(&shards->lock, NULL);
    return shards;
}

void object_shards_free(struct object_shards *shards)
{
    if (!shards)
        return;
    pthread_mutex_destroy(&shards->lock);
    for (size_t i = 0; i < MOST_RANKINGS; i++)
        pile_free(&shards->rankings[i]);
    free((void *)shards->packed);
    free(shards);
}

struct cursor object_shards_receive(struct object_shards *shards, const struct parcels *sent,
                                    const struct depot *depot, struct buffer *content)
{
    shards->depot = depot;
    struct cursor c = cursor_over(BYTES(""), depot->err);
    for (size_t i = 0; i < sent->all.count; i++) {
        const struct parcel *parcel = &sent->all.items[i];
        if (parcel->port == PORT_OF_SUMMARY)
            c = cursor_over(depot->load(depot, parcel, content), depot->err);
        else if (parcel->port == PORT_OF_PACKED && parcel->key < shards->segment_count)
            shards->packed[parcel->key] = parcel;
    }
    for (uint32_t i = 0; i < MOST_RANKINGS; i++) {
        shards->counts[i] = number_add(shards->counts[i], cursor_uleb(&c));
        shards->rankings[i].depot = depot;
        pile_add_run(&shards->rankings[i], sent, i);
    }
    return c;
}

void object_shards_finish(struct object_shards *shards)
{
    for (size_t i = 0; shards && i < MOST_RANKINGS; i++)
        pile_finish(&shards->rankings[i]);
}

static void fail_run(struct object_shards *shards, const struct error *cause)
{
    pthread_mutex_lock(&shards->lock);
    fail_with(shards->depot->err, "a worker's shard of an object table is damaged: %s",
              cause->what);
    pthread_mutex_unlock(&shards->lock);
}

struct bytes object_shards_packed(struct object_shards *shards, size_t segment,
                                  struct buffer *content, uint64_t *plain_size)
{
    struct error err = {0};
    const struct parcel *parcel = shards->packed[segment];
    struct cursor c =
        cursor_over(parcel ? shards->depot->load(shards->depot, parcel, content) : BYTES(""), &err);
    *plain_size = cursor_uleb(&c);
    if (!cursor_ok(&c))
        fail_run(shards, &err);
    return cursor_bytes(&c, cursor_left(&c));
}

void object_shards_encode(struct object_shards *shards, size_t segment, struct buffer *out)
{
    struct buffer content = {0};
    struct error err = {0};
    uint64_t size;
    struct bytes frame = object_shards_packed(shards, segment, &content, &size);
    if (!decompress(COMPRESSION_ZSTD, frame, size, out, &err))
        fail_run(shards, &err);
    buffer_free(&content);
}
