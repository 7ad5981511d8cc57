// Decides what runs next. It does no I/O, so faults can be tested without processes.
#pragma once

#include "proto/base/array.h"
#include "proto/model/input.h"

// A task that has cost this many workers is given up.
enum { MAX_FAILURES = 3 };

// Some consecutive inputs of one kind and weight.
struct task {
    size_t first, count;
    uint64_t bytes;
    unsigned failures;
};

struct scheduler {
    const struct input *inputs;
    ARRAY(struct task) waiting; // the last goes next
    size_t running;
};

// Batches small inputs, so that each of `workers` gets several tasks.
void scheduler_init(struct scheduler *scheduler, const struct input *inputs, size_t count,
                    size_t workers);
void scheduler_free(struct scheduler *scheduler);

// The largest first. False if none is waiting.
bool scheduler_take(struct scheduler *scheduler, struct task *task);

// Each task that was taken ends in one of these two.
void scheduler_complete(struct scheduler *scheduler);

// The task's worker is lost. The task is retried, and halved if that has happened before.
// False if it is one input that is now given up.
bool scheduler_fail(struct scheduler *scheduler, struct task task);

static inline bool scheduler_is_finished(const struct scheduler *scheduler)
{
    return !scheduler->waiting.count && !scheduler->running;
}
