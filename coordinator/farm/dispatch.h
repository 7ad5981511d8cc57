// Hands tasks to workers, collects their results, and replaces workers that die.
#pragma once

#include "coordinator/cli/interrupt.h"
#include "coordinator/farm/run_log.h"
#include "coordinator/merge/merger.h"

struct dispatch_request {
    const struct input *inputs;
    size_t input_count;
    size_t workers;
    bool start_idle_workers; // even if there are fewer tasks
    bool show_progress;

    struct merger *merger;
    struct run_log *log;
    struct interrupt *interrupt;
};

// False if no worker could be had.
bool dispatch_run(const struct dispatch_request *request, struct error *err);
