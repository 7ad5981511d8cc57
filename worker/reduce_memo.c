// A result is a run of parcels, each packed by itself. It goes back to the work folder as it is,
// since the tasks that would unpack it are often found in the cache too. It may outgrow an entry,
// so it is kept in chunks under its own fingerprint, and the task's entry has that and its size.
#include "worker/reduce_memo.h"

#include "proto/base/compression.h"
#include "proto/base/number.h"
#include "proto/wire/version.h"

#define RESULT_CHUNK (4 * MIB)
#define SMALLEST_PACKED (16 * KIB)

struct recording {
    const struct depot *depot;
    struct buffer result, packed;
};

static struct fingerprint key_of(const struct reducer *reducer, const struct reduction *task)
{
    struct buffer text = {0};
    struct cursor terms = task->terms;
    buffer_printf(&text, "reduce %s %s ", reader_version, reducer->name);
    buffer_add_sized(&text, cursor_bytes(&terms, cursor_left(&terms)));
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *input = &task->inputs.all.items[i];
        buffer_add_ulebs(
            &text,
            (uint64_t[]){input->port, input->key, parcel_content_size(input), input->checksum}, 4);
    }
    struct fingerprint key = hash_fingerprint(buffer_bytes(&text));
    buffer_free(&text);
    return key;
}

static struct fingerprint chunk_key(struct fingerprint result, uint64_t offset)
{
    return (struct fingerprint){result.low + offset, result.high};
}

static bool recall(struct cache *cache, struct fingerprint key, struct buffer *result)
{
    struct bytes entry;
    if (!cache_get(cache, key, &entry))
        return false;
    struct cursor c = cursor_over(entry, &(struct error){0});
    struct fingerprint content = fingerprint_read(&c);
    uint64_t size = cursor_uleb(&c);
    while (result->size < size && cache_get(cache, chunk_key(content, result->size), &entry) &&
           entry.size)
        buffer_add(result, entry);
    return cursor_finish(&c) && result->size == size;
}

static void keep(struct cache *cache, struct fingerprint key, struct bytes result)
{
    struct fingerprint content = hash_fingerprint(result);
    for (uint64_t at = 0; at < result.size; at += RESULT_CHUNK)
        cache_put(cache, chunk_key(content, at),
                  (struct bytes){result.data + at, number_min(result.size - at, RESULT_CHUNK)});
    struct buffer entry = {0};
    fingerprint_add(&entry, content);
    buffer_add_uleb(&entry, result.size);
    cache_put(cache, key, buffer_bytes(&entry));
    buffer_free(&entry);
}

// Each parcel is followed by its bytes. The offsets come out as those in the result.
static bool list_parcels(struct bytes result, struct parcels *parcels)
{
    struct error damage = {0};
    for (struct cursor c = cursor_over(result, &damage); cursor_left(&c);) {
        struct parcel parcel = parcel_decode(&c);
        parcel.offset = c.pos;
        cursor_bytes(&c, parcel.size);
        array_push(&parcels->all, parcel);
    }
    return !error_is_set(&damage);
}

static bool replay(struct bytes result, const struct depot *depot, struct parcels *stored)
{
    struct parcels parcels = {0};
    bool usable = list_parcels(result, &parcels);
    if (usable) {
        uint64_t file = depot->store(depot, 0, 0, result).file;
        stored->all.count = 0;
        for (size_t i = 0; i < parcels.all.count; i++) {
            parcels.all.items[i].file = file;
            array_push(&stored->all, parcels.all.items[i]);
        }
    }
    array_free(&parcels.all);
    return usable;
}

static struct bytes load(const struct depot *depot, const struct parcel *parcel,
                         struct buffer *content)
{
    const struct recording *recording = depot->context;
    return recording->depot->load(recording->depot, parcel, content);
}

static struct parcel store(const struct depot *depot, uint32_t port, uint32_t key,
                           struct bytes content)
{
    struct recording *recording = depot->context;
    struct parcel stored = recording->depot->store(recording->depot, port, key, content);
    struct parcel kept = {port, key, .checksum = stored.checksum};
    if (content.size >= SMALLEST_PACKED) {
        kept.packed_from = content.size;
        recording->packed.size = 0;
        compress_zstd_lightly(content, &recording->packed);
        content = buffer_bytes(&recording->packed);
    }
    kept.size = content.size;
    parcel_encode(&kept, &recording->result);
    buffer_add(&recording->result, content);
    return stored;
}

bool reduce_memo_run(const struct reducer *reducer, struct reduction *task,
                     struct worker_depot *depot, struct cache *cache)
{
    struct depot plain = task->depot;
    struct recording recording = {.depot = &plain};
    struct fingerprint key = key_of(reducer, task);
    bool found = recall(cache, key, &recording.result) &&
                 replay(buffer_bytes(&recording.result), &plain, &depot->stored);
    if (!found) {
        recording.result.size = 0;
        task->depot = (struct depot){load, store, &recording, .err = plain.err};
        reducer->run(task);
        task->depot = plain;
        if (!error_is_set(plain.err))
            keep(cache, key, buffer_bytes(&recording.result));
    }
    buffer_free(&recording.result);
    buffer_free(&recording.packed);
    return found;
}
