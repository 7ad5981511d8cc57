#include "proto/model/object/object_shards.h"

#include "proto/base/compression.h"
#include "proto/base/hash.h"
#include "proto/base/sort.h"

// The coordinator holds one of each shard's.
#define RUN_PARCEL_SIZE (32 * KIB)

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

void object_store_run(const struct depot *depot, uint32_t ranking, struct buffer *parcel,
                      bool is_last)
{
    if (parcel->size < RUN_PARCEL_SIZE && !is_last)
        return;
    depot->store(depot, ranking, 0, buffer_bytes(parcel));
    buffer_free(parcel);
}

struct object_shards *object_shards_new(size_t segment_count)
{
    struct object_shards *shards = memory_zeroed(1, sizeof *shards);
    shards->packed = memory_zeroed(segment_count, sizeof(const struct parcel *));
    shards->segment_count = segment_count;
    pthread_mutex_init(&shards->lock, NULL);
    return shards;
}

void object_shards_free(struct object_shards *shards)
{
    if (!shards)
        return;
    pthread_mutex_destroy(&shards->lock);
    array_free(&shards->sent);
    free((void *)shards->packed);
    free(shards);
}

struct cursor object_shards_receive(struct object_shards *shards, const struct parcels *sent,
                                    const struct depot *depot, struct buffer *content)
{
    shards->depot = depot;
    array_push(&shards->sent, sent);
    struct cursor c = cursor_over(BYTES(""), depot->err);
    for (size_t i = 0; i < sent->all.count; i++) {
        const struct parcel *parcel = &sent->all.items[i];
        if (parcel->port == PORT_OF_SUMMARY)
            c = cursor_over(depot->load(depot, parcel, content), depot->err);
        else if (parcel->port == PORT_OF_PACKED && parcel->key < shards->segment_count)
            shards->packed[parcel->key] = parcel;
    }
    for (size_t i = 0; i < MOST_RANKINGS; i++)
        shards->counts[i] = number_add(shards->counts[i], cursor_uleb(&c));
    return c;
}

static struct bytes load(struct object_shards *shards, const struct parcel *parcel,
                         struct buffer *content)
{
    pthread_mutex_lock(&shards->lock);
    struct bytes loaded = shards->depot->load(shards->depot, parcel, content);
    pthread_mutex_unlock(&shards->lock);
    return loaded;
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
    struct cursor c = cursor_over(parcel ? load(shards, parcel, content) : BYTES(""), &err);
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

struct shard_run {
    size_t next; // of the shard's parcels
    struct buffer content;
    struct cursor c;
    void *row;
};

// Has the run wait with its next row, if it has one.
static void advance(struct run_merger *merger, uint32_t shard)
{
    const struct parcels *parcels = merger->shards->sent.items[shard];
    struct shard_run *run = &merger->runs[shard];
    while (!cursor_left(&run->c)) {
        if (run->next == parcels->all.count)
            return;
        const struct parcel *parcel = &parcels->all.items[run->next++];
        if (parcel->port == merger->ranking)
            run->c = cursor_over(load(merger->shards, parcel, &run->content), &merger->err);
    }
    merger->decode(merger->context, &run->c, run->row);
    if (!cursor_ok(&run->c)) {
        fail_run(merger->shards, &merger->err);
        return;
    }
    size_t count = merger->waiting.count;
    uint32_t *waiting = array_reserve(&merger->waiting, count + 1);
    size_t at = COUNT_BEFORE(
        count, i, merger->goes_after(merger->context, merger->runs[waiting[i]].row, run->row));
    memmove(&waiting[at + 1], &waiting[at], (merger->waiting.count++ - at) * sizeof *waiting);
    waiting[at] = shard;
}

static void start(struct run_merger *merger)
{
    size_t count = merger->shards->sent.count;
    merger->runs = merger->runs ? merger->runs : memory_zeroed(count, sizeof *merger->runs);
    for (uint32_t i = 0; i < count; i++) {
        struct shard_run *run = &merger->runs[i];
        *run = (struct shard_run){.content = run->content,
                                  .row = run->row ? run->row : memory_alloc(1, merger->row_size)};
        advance(merger, i);
    }
}

const void *run_merger_next(struct run_merger *merger)
{
    if (merger->waiting.count)
        advance(merger, merger->waiting.items[--merger->waiting.count]);
    else
        start(merger);
    return merger->waiting.count ? merger->runs[*array_last(&merger->waiting)].row : NULL;
}

void run_merger_free(struct run_merger *merger)
{
    for (size_t i = 0; merger->runs && i < merger->shards->sent.count; i++) {
        buffer_free(&merger->runs[i].content);
        free(merger->runs[i].row);
    }
    free(merger->runs);
    array_free(&merger->waiting);
}
