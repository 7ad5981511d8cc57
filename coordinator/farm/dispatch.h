// Gets a run's work done: gathers workers, hands out tasks, and takes in the results.
#pragma once

#include "coordinator/farm/discover.h"
#include "coordinator/farm/farm.h"
#include "coordinator/farm/run_log.h"
#include "coordinator/merge/work_folder.h"

struct dispatch_request {
    struct farm *farm;
    const struct discovery_request *search;
    struct discovery *found; // gains the inputs that workers offer
    bool start_idle_workers; // even if there are fewer tasks
    bool show_progress;
    struct table_set *merged;
    struct work_folder *work;
    struct run_log *log;
    struct interrupt *interrupt;
};

// Borrows all that the request points to.
struct dispatcher *dispatch_new(const struct dispatch_request *request);

// Call it once, first. Adds to `used` how many inputs were ours. False if the workers that it needs
// cannot be had.
bool dispatch_read(struct dispatcher *dispatcher, size_t *used, struct error *err);

// Fills in the orders' outputs. False if any task fails for good. `reducer` is borrowed.
bool dispatch_reduce(struct dispatcher *dispatcher, const char *reducer,
                     struct reduce_order *orders, size_t count, struct error *err);

// How many workers tasks should be cut for, as of the end of the reading.
size_t dispatch_expected_workers(const struct dispatcher *dispatcher);

// Tells the workers to go, and need not wait for them. Takes NULL, and may be called again.
void dispatch_dismiss(struct dispatcher *dispatcher);

// Dismisses the workers, and waits until they are gone. Takes NULL.
void dispatch_close(struct dispatcher *dispatcher);
