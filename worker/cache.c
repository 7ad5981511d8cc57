#include "worker/cache.h"

#include "proto/base/compression.h"
#include "proto/base/cursor.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/wire/version.h"
#include "worker/extent.h"

#include <limits.h>
#include <unistd.h>

// Hashed while it is still in the processor's cache.
#define HASH_BLOCK (256 * KIB)

// A file may be rewritten without a change in its times, as long as its file system's clock has not
// ticked. The coarsest such clocks tick every two seconds.
enum { SETTLING_SECONDS = 2 };

void cache_close(struct cache *cache)
{
    store_close(&cache->store);
    buffer_free(&cache->plain);
    buffer_free(&cache->packed);
}

void fingerprint_add(struct buffer *out, struct fingerprint fingerprint)
{
    buffer_add_little_endian(out, fingerprint.low, sizeof fingerprint.low);
    buffer_add_little_endian(out, fingerprint.high, sizeof fingerprint.high);
}

struct fingerprint fingerprint_read(struct cursor *c)
{
    uint64_t low = cursor_uint(c, sizeof low);
    return (struct fingerprint){low, cursor_uint(c, sizeof low)};
}

// An entry is a zstd frame, with its checksum, of the key and the content.
bool cache_get(struct cache *cache, struct fingerprint key, struct bytes *content)
{
    cache->plain.size = cache->packed.size = 0;
    struct error fault = {0}, damage = {0};
    bool found = store_get(&cache->store, key, &cache->packed, &fault);
    if (error_is_set(&fault))
        fail_with(&cache->fault, "%s", fault.what);
    if (!found)
        return false;
    decompress(COMPRESSION_ZSTD, buffer_bytes(&cache->packed), ENTRY_MAX_PLAIN_SIZE + sizeof key,
               &cache->plain, &damage);
    struct cursor c = cursor_over(buffer_bytes(&cache->plain), &damage);
    struct fingerprint stored = fingerprint_read(&c);
    *content = cursor_bytes(&c, cursor_left(&c));
    return (cursor_ok(&c) && stored.low == key.low && stored.high == key.high) ||
           fail_with(&cache->fault, "an entry is damaged");
}

void cache_put(struct cache *cache, struct fingerprint key, struct bytes content)
{
    if (cache->store.read_only)
        return;
    cache->plain.size = cache->packed.size = 0;
    fingerprint_add(&cache->plain, key);
    buffer_add(&cache->plain, content);
    compress_zstd(buffer_bytes(&cache->plain), &cache->packed);
    store_put(&cache->store, key, buffer_bytes(&cache->packed), &cache->fault);
}

bool file_is_unchanged(const struct stat *before, const struct stat *after)
{
    return before->st_size == after->st_size &&
           file_time(before->st_mtim) == file_time(after->st_mtim) &&
           file_time(before->st_ctim) == file_time(after->st_ctim);
}

// The change time is there because, unlike the modification time, nobody can set it back.
static struct fingerprint index_key(const struct stat *status, struct extent extent)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    const uint64_t facts[] = {status->st_dev,
                              status->st_ino,
                              (uint64_t)status->st_size,
                              file_time(status->st_mtim),
                              file_time(status->st_ctim),
                              extent.start,
                              extent.end};
    struct buffer text = {0};
    buffer_printf(&text, "index %s %s ", reader_version, host);
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        buffer_add_uleb(&text, facts[i]);
    struct fingerprint key = hash_fingerprint(buffer_bytes(&text));
    buffer_free(&text);
    return key;
}

static bool hash_extent(int fd, struct extent extent, struct fingerprint *fingerprint)
{
    struct buffer block = {0}, hashes = {0};
    bool ok = true;
    for (uint64_t at = extent.start; ok && at < extent.end; at += HASH_BLOCK) {
        size_t size = number_min(HASH_BLOCK, extent.end - at);
        ok = file_read_at(fd, at, buffer_reserve(&block, size), size, &(struct error){0});
        if (ok)
            fingerprint_add(&hashes, hash_fingerprint((struct bytes){block.data, size}));
    }
    *fingerprint = hash_fingerprint(buffer_bytes(&hashes));
    buffer_free(&block);
    buffer_free(&hashes);
    return ok;
}

bool cache_fingerprint(struct cache *cache, int fd, const struct stat *status,
                       const struct input *input, struct fingerprint *fingerprint)
{
    struct extent extent = input ? extent_of(input) : (struct extent){0, (uint64_t)status->st_size};
    struct fingerprint key = index_key(status, extent);
    // A fetched copy has no name, and is never seen again.
    bool indexed = status->st_nlink && time(NULL) - status->st_ctime > SETTLING_SECONDS;
    struct bytes entry;
    if (indexed && cache_get(cache, key, &entry)) {
        struct error damage = {0};
        struct cursor c = cursor_over(entry, &damage);
        *fingerprint = fingerprint_read(&c);
        if (cursor_finish(&c))
            return true;
    }
    while (input && extent_grow(&extent, input, fd))
        continue;
    struct stat after;
    if (!hash_extent(fd, extent, fingerprint) || fstat(fd, &after) != 0 ||
        !file_is_unchanged(status, &after))
        return false;
    if (indexed) {
        struct buffer value = {0};
        fingerprint_add(&value, *fingerprint);
        cache_put(cache, key, buffer_bytes(&value));
        buffer_free(&value);
    }
    return true;
}
