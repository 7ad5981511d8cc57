// Worker processes on this machine, and the private socket that they connect to.
#pragma once

#include "coordinator/console/interrupt.h"
#include "proto/base/error.h"

#include <sys/types.h>

struct local_worker {
    pid_t pid;
    char name[32];
};

struct local_workers {
    struct interrupt *interrupt;
    char *folder, *endpoint;
    ARRAY(struct local_worker) alive;
    unsigned started;
};

// Makes the socket's folder. Call local_workers_close either way.
bool local_workers_open(struct local_workers *workers, struct interrupt *interrupt,
                        struct error *err);

// Call it on the main thread: a worker is killed when the thread that started it ends.
bool local_workers_start_one(struct local_workers *workers, struct error *err);

// Finds one that has ended, and says how.
bool local_workers_reap(struct local_workers *workers, struct local_worker *ended,
                        struct error *how);

// Kills the one called `name`, if it is ours. It is then reaped like any other.
void local_workers_kill(struct local_workers *workers, const char *name);

// Waits a moment for workers that were told to stop, and kills the rest.
void local_workers_close(struct local_workers *workers);
