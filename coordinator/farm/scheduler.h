// Decides what runs next. It does no I/O and is told the time, so faults can be tested without
// processes.
#pragma once

#include "proto/base/array.h"
#include "proto/model/input.h"

// How much a lost worker counts against the task that it held. A local worker's death is nearly
// always the input's doing; a remote one is lost for many reasons.
enum blame { BLAME_NONE = 0, BLAME_REMOTE = 1, BLAME_LOCAL = 3, BLAME_LIMIT = 9 };

// Some consecutive inputs of one kind, weight and site.
struct task {
    size_t first, count;
    uint64_t bytes;
    uint64_t start_us;    // of the latest attempt
    uint64_t advanced_us; // when an attempt last got further
    size_t slot;          // its place among the running
    unsigned attempts;    // under way
    unsigned failures, blame;
    bool settled; // done, given up, or halved
};

// The tasks of one site, by index.
struct queue {
    ARRAY(size_t) waiting; // the last goes next
    ARRAY(size_t) running;
    uint64_t next_search_us;
};

struct scheduler {
    const struct input *inputs;
    ARRAY(struct task) tasks;
    ARRAY(struct queue) queues; // by site
    size_t unsettled;
    uint64_t patience_us; // no younger attempt is a straggler
    struct pace {
        uint64_t cost, us;
    } paces[INPUT_KIND_COUNT];
};

// Batches small inputs, so that each of `workers` gets several tasks.
void scheduler_init(struct scheduler *scheduler, const struct input *inputs, size_t count,
                    size_t workers, uint64_t patience_us);
// The same, with a task for each input.
void scheduler_init_unbatched(struct scheduler *scheduler, const struct input *inputs, size_t count,
                              uint64_t patience_us);

void scheduler_free(struct scheduler *scheduler);

// Starts an attempt for a worker of `site`: at the largest waiting task, its site's own first, or
// else at one that is overdue. False if there is nothing to do.
bool scheduler_take(struct scheduler *scheduler, uint32_t site, uint64_t now_us, size_t *task);

static inline void scheduler_note_advance(struct scheduler *scheduler, size_t task, uint64_t now_us)
{
    scheduler->tasks.items[task].advanced_us = now_us;
}

// Each attempt ends in one of these two. The first is true if this is the result that counts.
bool scheduler_complete(struct scheduler *scheduler, size_t task, uint64_t took_us);

enum failure_outcome {
    FAILURE_HARMLESS, // another attempt is under way, or has succeeded
    FAILURE_RETRIED,  // a batch that fails twice is halved, until the culprit is alone
    FAILURE_FINAL,    // the task has one input, which is given up
};
enum failure_outcome scheduler_fail(struct scheduler *scheduler, size_t task, enum blame blame);

// Gives up a waiting task of `site`. False if there is none.
bool scheduler_abandon(struct scheduler *scheduler, uint32_t site, size_t *task);

static inline bool scheduler_is_finished(const struct scheduler *scheduler)
{
    return !scheduler->unsettled;
}
