#include "coordinator/farm/scheduler.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/wire/message.h"

#define SMALLEST_BATCH (64 * KIB)
#define LARGEST_BATCH (16 * MIB)

// More than a few, so that the last tasks are short and the workers finish together.
enum { TASKS_PER_WORKER = 8 };

// A straggler has taken this many times what tasks of its kind and size have taken so far.
enum { OVERDUE_FACTOR = 3, MAX_ATTEMPTS_AT_ONCE = 3, SEARCH_INTERVAL_US = 50 * 1000 };

// Opening a file costs about as much as reading this many bytes.
#define FILE_COST (8 * KIB)

static uint64_t cost_of(const struct input *input)
{
    return input_part_size(input) + FILE_COST;
}

static uint64_t cost_of_task(const struct task *task)
{
    return task->bytes + task->count * FILE_COST;
}

static struct queue *queue_of(const struct scheduler *scheduler, const struct task *task)
{
    return &scheduler->queues.items[scheduler->inputs[task->first].site];
}

static void add_task(struct scheduler *scheduler, struct task task)
{
    for (size_t i = task.first; i < task.first + task.count; i++)
        task.bytes += input_part_size(&scheduler->inputs[i]);
    while (scheduler->queues.count <= scheduler->inputs[task.first].site)
        array_push(&scheduler->queues, (struct queue){0});
    struct queue *queue = queue_of(scheduler, &task);
    array_push(&queue->waiting, scheduler->tasks.count);
    array_push(&scheduler->tasks, task);
    scheduler->unsettled++;
}

static size_t batch_length(const struct input *inputs, size_t count, uint64_t limit)
{
    size_t length = 1;
    for (uint64_t cost = cost_of(inputs); length < number_min(count, TASK_MAX_INPUTS); length++) {
        const struct input *next = &inputs[length];
        cost += cost_of(next);
        if (cost > limit || next->kind != inputs->kind || next->weight != inputs->weight ||
            next->site != inputs->site || next->parts > 1 || inputs->parts > 1)
            break;
    }
    return length;
}

static int compare_urgency(const void *left, const void *right, void *context)
{
    const struct task *tasks = context;
    const struct task *a = &tasks[*(const size_t *)left], *b = &tasks[*(const size_t *)right];
    return a->bytes != b->bytes ? number_compare(a->bytes, b->bytes)
                                : number_compare(b->first, a->first);
}

// A task of instrumentation profiles unpacks and sends all of the program's names, whatever its
// size. So those start large, and shrink with what is left.
static uint64_t batch_limit(enum input_kind kind, uint64_t total, uint64_t left, size_t workers)
{
    uint64_t share = total / (workers * TASKS_PER_WORKER);
    if (kind == INPUT_INSTR_PROFILE)
        share = number_max(share / 2, left / (workers + workers / 2 + 1));
    return number_min(number_max(share, SMALLEST_BATCH), LARGEST_BATCH);
}

// Without `workers`, each input is a task.
static void init_batches(struct scheduler *scheduler, const struct input *inputs, size_t count,
                         size_t workers, uint64_t patience_us)
{
    *scheduler = (struct scheduler){.inputs = inputs, .patience_us = patience_us};
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += cost_of(&inputs[i]);
    uint64_t left = total;
    for (size_t first = 0, length; first < count; first += length) {
        length = batch_length(inputs + first, count - first,
                              workers ? batch_limit(inputs[first].kind, total, left, workers) : 0);
        add_task(scheduler, (struct task){.first = first, .count = length});
        left -= cost_of_task(array_last(&scheduler->tasks));
    }
    for (size_t i = 0; i < scheduler->queues.count; i++) {
        struct queue *queue = &scheduler->queues.items[i];
        sort_items(queue->waiting.items, queue->waiting.count, sizeof(size_t), compare_urgency,
                   scheduler->tasks.items);
    }
}

void scheduler_init(struct scheduler *scheduler, const struct input *inputs, size_t count,
                    size_t workers, uint64_t patience_us)
{
    init_batches(scheduler, inputs, count, number_max(workers, 1), patience_us);
}

void scheduler_init_unbatched(struct scheduler *scheduler, const struct input *inputs, size_t count,
                              uint64_t patience_us)
{
    init_batches(scheduler, inputs, count, 0, patience_us);
}

void scheduler_free(struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->queues.count; i++) {
        array_free(&scheduler->queues.items[i].waiting);
        array_free(&scheduler->queues.items[i].running);
    }
    array_free(&scheduler->queues);
    array_free(&scheduler->tasks);
}

static bool take_waiting(struct scheduler *scheduler, uint32_t site, size_t *id)
{
    if (site >= scheduler->queues.count || !scheduler->queues.items[site].waiting.count)
        return false;
    struct queue *queue = &scheduler->queues.items[site];
    *id = queue->waiting.items[--queue->waiting.count];
    scheduler->tasks.items[*id].slot = queue->running.count;
    array_push(&queue->running, *id);
    return true;
}

static bool is_overdue(const struct scheduler *scheduler, const struct task *task, uint64_t now_us)
{
    struct pace pace = scheduler->paces[scheduler->inputs[task->first].kind];
    uint64_t age = now_us - task->start_us;
    if (task->attempts >= MAX_ATTEMPTS_AT_ONCE || age <= scheduler->patience_us)
        return false;
    // With nothing to compare it to, only standing still is suspect.
    if (!pace.cost)
        return now_us - task->advanced_us > OVERDUE_FACTOR * scheduler->patience_us;
    double expected = (double)pace.us / (double)pace.cost * (double)cost_of_task(task);
    return (double)age > OVERDUE_FACTOR * expected;
}

static bool find_straggler(struct scheduler *scheduler, uint32_t site, uint64_t now_us, size_t *id)
{
    if (site >= scheduler->queues.count || now_us < scheduler->queues.items[site].next_search_us)
        return false;
    struct queue *queue = &scheduler->queues.items[site];
    for (size_t i = 0; i < queue->running.count; i++) {
        *id = queue->running.items[i];
        if (is_overdue(scheduler, &scheduler->tasks.items[*id], now_us))
            return true;
    }
    // Or every idle worker would search the same list again.
    queue->next_search_us = now_us + SEARCH_INTERVAL_US;
    return false;
}

bool scheduler_take(struct scheduler *scheduler, uint32_t site, uint64_t now_us, size_t *task)
{
    if (!take_waiting(scheduler, site, task) && !take_waiting(scheduler, 0, task) &&
        !find_straggler(scheduler, site, now_us, task) &&
        !find_straggler(scheduler, 0, now_us, task))
        return false;
    scheduler->tasks.items[*task].attempts++;
    scheduler->tasks.items[*task].start_us = now_us;
    scheduler_note_advance(scheduler, *task, now_us);
    return true;
}

static void stop_running(struct scheduler *scheduler, const struct task *task)
{
    struct queue *queue = queue_of(scheduler, task);
    size_t moved = queue->running.items[--queue->running.count];
    queue->running.items[task->slot] = moved;
    scheduler->tasks.items[moved].slot = task->slot;
}

static void settle(struct scheduler *scheduler, struct task *task)
{
    stop_running(scheduler, task);
    task->settled = true;
    scheduler->unsettled--;
}

bool scheduler_complete(struct scheduler *scheduler, size_t task, uint64_t took_us)
{
    struct task *done = &scheduler->tasks.items[task];
    done->attempts--;
    if (done->settled)
        return false;
    settle(scheduler, done);
    struct pace *pace = &scheduler->paces[scheduler->inputs[done->first].kind];
    pace->cost += cost_of_task(done);
    pace->us += took_us;
    return true;
}

// A half is halved at its next failure. A lone input gets a full set of tries, because the failures
// so far may be another's.
static void halve(struct scheduler *scheduler, struct task whole)
{
    size_t starts[] = {whole.first, whole.first + whole.count / 2, whole.first + whole.count};
    for (size_t i = 0; i < 2; i++) {
        size_t count = starts[i + 1] - starts[i];
        add_task(scheduler,
                 (struct task){.first = starts[i], .count = count, .failures = count > 1});
    }
}

enum failure_outcome scheduler_fail(struct scheduler *scheduler, size_t task, enum blame blame)
{
    struct task *failed = &scheduler->tasks.items[task];
    failed->failures += blame != BLAME_NONE;
    failed->blame += blame;
    if (--failed->attempts || failed->settled)
        return FAILURE_HARMLESS;
    if (failed->count == 1 && failed->blame >= BLAME_LIMIT) {
        settle(scheduler, failed);
        return FAILURE_FINAL;
    }
    if (failed->count > 1 && failed->failures > 1) {
        settle(scheduler, failed);
        halve(scheduler, *failed);
    } else {
        struct queue *queue = queue_of(scheduler, failed);
        stop_running(scheduler, failed);
        array_push(&queue->waiting, task);
    }
    return FAILURE_RETRIED;
}

bool scheduler_abandon(struct scheduler *scheduler, uint32_t site, size_t *task)
{
    if (!take_waiting(scheduler, site, task))
        return false;
    settle(scheduler, &scheduler->tasks.items[*task]);
    return true;
}
