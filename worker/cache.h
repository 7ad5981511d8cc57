// Checked entries in a store, and the index that spares reading unchanged files.
#pragma once

#include "proto/base/cursor.h"
#include "proto/cache/store.h"

#include <sys/stat.h>

#define ENTRY_MAX_PLAIN_SIZE ((size_t)64 << 20)

struct cache {
    struct store store;
    struct error fault; // the first; a fault is otherwise a miss
    struct buffer plain, packed;
};

void cache_close(struct cache *cache);

// `content` is valid until the next call on the cache.
bool cache_get(struct cache *cache, struct fingerprint key, struct bytes *content);
void cache_put(struct cache *cache, struct fingerprint key, struct bytes content);

// Appends a fingerprint to a key or an entry, the same on every host.
void fingerprint_add(struct buffer *out, struct fingerprint fingerprint);
struct fingerprint fingerprint_read(struct cursor *c);

// Whether nothing has written to the file between two looks at it.
bool file_is_unchanged(const struct stat *before, const struct stat *after);

// A fingerprint of all that reading `input` can touch; of the whole file if `input` is NULL.
// `status` is from before the call. False if the file cannot be read.
struct input;
bool cache_fingerprint(struct cache *cache, int fd, const struct stat *status,
                       const struct input *input, struct fingerprint *fingerprint);
