#include "coordinator/farm/scheduler.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/wire/message.h"

#define SMALLEST_BATCH (64 * KIB)
#define LARGEST_BATCH (16 * MIB)

// More than a few, so that the last tasks are short and the workers finish together.
enum { TASKS_PER_WORKER = 8 };

// Opening a file costs about as much as reading this many bytes.
#define FILE_COST (8 * KIB)

static uint64_t cost_of(const struct input *input)
{
    return input_part_size(input) + FILE_COST;
}

static struct task task_over(const struct scheduler *scheduler, size_t first, size_t count)
{
    struct task task = {.first = first, .count = count};
    for (size_t i = first; i < first + count; i++)
        task.bytes += input_part_size(&scheduler->inputs[i]);
    return task;
}

static size_t batch_length(const struct input *inputs, size_t count, uint64_t limit)
{
    size_t length = 1;
    for (uint64_t cost = cost_of(inputs); length < number_min(count, TASK_MAX_INPUTS); length++) {
        const struct input *next = &inputs[length];
        cost += cost_of(next);
        if (cost > limit || next->kind != inputs->kind || next->weight != inputs->weight ||
            next->parts > 1 || inputs->parts > 1)
            break;
    }
    return length;
}

static int compare_urgency(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct task *a = left, *b = right;
    return a->bytes != b->bytes ? number_compare(a->bytes, b->bytes)
                                : number_compare(b->first, a->first);
}

void scheduler_init(struct scheduler *scheduler, const struct input *inputs, size_t count,
                    size_t workers)
{
    *scheduler = (struct scheduler){.inputs = inputs};
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += cost_of(&inputs[i]);
    uint64_t share = total / (number_max(workers, 1) * TASKS_PER_WORKER);
    uint64_t limit = number_min(number_max(share, SMALLEST_BATCH), LARGEST_BATCH);
    for (size_t first = 0, length; first < count; first += length) {
        length = batch_length(inputs + first, count - first, limit);
        array_push(&scheduler->waiting, task_over(scheduler, first, length));
    }
    sort_items(scheduler->waiting.items, scheduler->waiting.count, sizeof(struct task),
               compare_urgency, NULL);
}

void scheduler_free(struct scheduler *scheduler)
{
    array_free(&scheduler->waiting);
}

bool scheduler_take(struct scheduler *scheduler, struct task *task)
{
    if (!scheduler->waiting.count)
        return false;
    *task = scheduler->waiting.items[--scheduler->waiting.count];
    scheduler->running++;
    return true;
}

void scheduler_complete(struct scheduler *scheduler)
{
    scheduler->running--;
}

bool scheduler_fail(struct scheduler *scheduler, struct task task)
{
    scheduler->running--;
    task.failures++;
    if (task.count == 1 && task.failures >= MAX_FAILURES)
        return false;
    if (task.count == 1 || task.failures == 1) {
        array_push(&scheduler->waiting, task);
        return true;
    }
    // A half is halved at its next failure. A lone input gets a full set of tries, because the
    // failures so far may be another's.
    size_t starts[] = {task.first, task.first + task.count / 2, task.first + task.count};
    for (size_t i = 0; i < 2; i++) {
        struct task half = task_over(scheduler, starts[i], starts[i + 1] - starts[i]);
        half.failures = half.count > 1;
        array_push(&scheduler->waiting, half);
    }
    return true;
}
