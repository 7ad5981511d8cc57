// Gets a run's inputs read: gathers workers, hands out tasks, and merges the results.
#pragma once

#include "coordinator/console/interrupt.h"
#include "coordinator/farm/discover.h"
#include "coordinator/farm/farm.h"
#include "coordinator/farm/run_log.h"

struct dispatch_request {
    struct farm *farm;
    const struct discovery_request *search;
    struct discovery *found; // gains the inputs that workers offer
    bool start_idle_workers; // even if there are fewer tasks
    bool show_progress;

    struct table_set *merged;
    struct run_log *log;
    struct interrupt *interrupt;
};

// Adds to `used` how many inputs were ours. False if the workers that it needs cannot be had.
bool dispatch_run(const struct dispatch_request *request, size_t *used, struct error *err);
