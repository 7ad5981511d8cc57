// Where cache entries are kept: a folder, or Redis. Any entry may vanish at any time.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/hash.h"
#include "proto/cache/address.h"

enum {
    ENTRY_MAX_SIZE = 8 << 20,
    ENTRY_LIFE_SECONDS = 14 * 24 * 60 * 60, // since it was last used
    ENTRY_NAME_SIZE = 32,                   // hexadecimal digits
};

struct store {
    const struct cache_address *address;
    uint64_t size_limit; // of a folder
    uint64_t written;    // since the last trim
    struct redisContext *redis;
    uint64_t retry_us; // Redis is left alone until then
    bool read_only;    // since a write failed
};

// Appends the entry. False if there is none, or with `err` set.
bool store_get(struct store *store, struct fingerprint key, struct buffer *out, struct error *err);
void store_put(struct store *store, struct fingerprint key, struct bytes entry, struct error *err);
void store_close(struct store *store);

// Removes a folder's expired entries, and the least recently used until the rest fit.
void folder_trim(const char *folder, uint64_t size_limit);

// The two kinds of store, for store.c.
bool folder_get(struct store *store, const char *name, struct buffer *out, struct error *err);
bool folder_put(struct store *store, const char *name, struct bytes entry, struct error *err);
bool redis_get(struct store *store, const char *name, struct buffer *out, struct error *err);
bool redis_put(struct store *store, const char *name, struct bytes entry, struct error *err);
void redis_close(struct store *store);
