// A worker process: asks the coordinator for tasks until it is told to stop.
#pragma once

#include "proto/base/roots.h"
#include "proto/cache/address.h"
#include "proto/model/parcel.h"
#include "proto/wire/keys.h"

struct worker_settings {
    const char *endpoint;
    const char *name;
    bool is_local;           // started by the coordinator itself, on its private socket
    const struct keys *keys; // or NULL
    struct roots roots;
    const struct cache_address *cache; // NULL to take the coordinator's
    uint64_t cache_size;
    const struct reducer *reducers; // up to one without a name
    bool persist;
    uint64_t patience_seconds; // how long to go without a coordinator, unless it persists

    // For a worker that offers files: what tells its offer from others, and how to answer a LIST.
    const char *offer;
    void (*list)(const void *context, struct bytes request, struct buffer *listing);
    const void *list_context;

    void (*say)(const char *format, ...) __attribute__((format(printf, 1, 2)));
};

// False if the worker was refused or cannot go on. It leaves between tasks if SIGTERM is pending.
bool worker_serve(const struct worker_settings *settings, struct error *err);

// Runs `count` workers as child processes, and replaces those that crash (team.c).
bool worker_serve_as_team(const struct worker_settings *settings, unsigned count,
                          struct error *err);

// Makes this process end with its parent. False if that has ended already.
bool worker_tie_to_parent(uint64_t parent);
