// A worker process: asks the coordinator for tasks until it is told to stop.
#pragma once

#include "proto/base/error.h"

struct worker_settings {
    const char *endpoint;
    const char *name;
    uint64_t parent; // if not 0, the process whose end is also this worker's
};

bool worker_serve(const struct worker_settings *settings, struct error *err);
