// What --cache names: a folder, redis://[user:password@]host[:port][/db], or
// unix://[user:password@]/path[?db=N].
#pragma once

#include "proto/base/arena.h"
#include "proto/base/error.h"

struct cache_address {
    const char *path; // of the folder or the socket; NULL for TCP
    bool is_redis;
    const char *host, *user, *password; // each may be NULL
    uint64_t port, database;
    const char *shown; // for messages: it has no password
};

// An error does not quote `text`.
bool cache_address_parse(struct cache_address *address, const char *text, struct arena *arena,
                         struct error *err);

// The address as text again, for a process with another working folder and environment.
const char *cache_address_export(const struct cache_address *address, bool with_password,
                                 const char *working_folder, struct arena *arena);

// A number of bytes, or of K, M, G or T.
bool cache_size_parse(const char *text, uint64_t *size, struct error *err);
