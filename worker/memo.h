// One input's result in the cache. Which companion files it depends on is known only after reading
// it, so the entry lists them, and a look-up checks each.
#pragma once

#include "proto/base/array.h"
#include "proto/wire/result.h"
#include "worker/cache.h"
#include "worker/files.h"

struct watched_file {
    const char *path;
    struct stat status;
};

// Set the first two members, and zero the rest.
struct memo {
    struct cache *cache;
    struct files *files;

    const struct input *input;
    struct stat status;
    struct fingerprint key;
    bool recording;   // cleared to keep the result out of the cache
    bool needs_place; // the result may not hold for the same file elsewhere
    struct buffer companions, records;
    ARRAY(struct watched_file) watched;
    struct arena arena;
};

// On a hit, gives the input's records, which are valid until the next call. On a miss, starts to
// record.
bool memo_recall(struct memo *memo, const struct input *input, int fd, struct bytes *records,
                 uint64_t *rows);

// `fd` and `err` are what opening it gave.
void memo_add_companion(struct memo *memo, const char *path, int fd, const struct error *err);
void memo_add_record(struct memo *memo, struct record record);

// Stores what was recorded, unless one of the files has changed meanwhile.
void memo_keep(struct memo *memo, int fd, uint64_t rows);

void memo_free(struct memo *memo);
