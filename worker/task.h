// Runs the readers over a task's inputs, or takes their results from the cache.
#pragma once

#include "worker/cache.h"
#include "worker/files.h"

struct task_host {
    void (*write)(void *context, struct bytes result);    // the next bytes of the result
    void (*progress)(void *context, uint64_t bytes_read); // in all, so far
    void *context;
    struct files *files;
    struct cache *cache;       // or NULL
    const struct depot *depot; // or NULL
    uint64_t spilling;         // the TABLE_BITs of the segments that go there
};

// Adds to the telemetry's counts. Stops early if nobody waits for the result any more.
void task_run(const struct input *inputs, size_t count, const struct task_host *host,
              struct telemetry *telemetry);
