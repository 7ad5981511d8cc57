#include "tests/unit/simulation.h"

#include "proto/base/number.h"
#include "tests/unit/unit.h"

enum {
    TICK_US = 20 * MS, // how often the dispatcher offers idle workers a task
    CLOSE_NOTICED_US = 1000 * MS,
    LEASE_US = 30 * 1000 * MS,
    RESTART_US = 100 * MS,
};

// What a worker will next tell the scheduler, and when.
struct event {
    uint64_t at_us, start_us;
    size_t worker, task;
    enum { EVENT_ASKS, EVENT_DONE, EVENT_LOST } type;
};

struct simulation {
    enum fault fault;
    uint64_t seed, span_us;
    struct scheduler *scheduler;
    ARRAY(struct event) heap;
    uint8_t *times_counted;
};

static void post(struct simulation *s, struct event event)
{
    array_push(&s->heap, event);
    size_t at = s->heap.count - 1;
    for (; at && s->heap.items[(at - 1) / 2].at_us > event.at_us; at = (at - 1) / 2)
        s->heap.items[at] = s->heap.items[(at - 1) / 2];
    s->heap.items[at] = event;
}

static struct event next_event(struct simulation *s)
{
    struct event *items = s->heap.items, first = items[0], last = items[--s->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < s->heap.count; at = child) {
        child += child + 1 < s->heap.count && items[child + 1].at_us < items[child].at_us;
        if (items[child].at_us >= last.at_us)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

static void ask(struct simulation *s, size_t worker, uint64_t now)
{
    struct event event = {now + TICK_US, now, worker, .type = EVENT_ASKS};
    if (scheduler_take(s->scheduler, 0, now, &event.task)) {
        uint64_t length = s->scheduler->tasks.items[event.task].bytes / BYTES_PER_US;
        if (s->fault == FAULT_HOSTS && worker % 20 == 1)
            length *= 30;
        uint64_t death = hash_mix(7, worker) % s->span_us;
        event.type = EVENT_LOST;
        if (s->fault == FAULT_HOSTS && worker % 20 == 0 && now + length > death) {
            event.at_us = number_max(death, now) + LEASE_US;
        } else if (s->fault == FAULT_CRASHES && !random_below(&s->seed, 20)) {
            uint64_t crash = now + random_below(&s->seed, length);
            event.at_us = crash + CLOSE_NOTICED_US;
            post(s, (struct event){crash + RESTART_US, .worker = worker, .type = EVENT_ASKS});
        } else {
            event.at_us = now + length;
            event.type = EVENT_DONE;
        }
    }
    post(s, event);
}

static uint64_t run_to_the_end(struct simulation *s)
{
    struct event event = {0};
    while (s->heap.count && !scheduler_is_finished(s->scheduler)) {
        event = next_event(s);
        if (event.type == EVENT_LOST) {
            if (scheduler_fail(s->scheduler, event.task, BLAME_REMOTE) == FAILURE_FINAL)
                return UINT64_MAX;
            continue;
        }
        if (event.type == EVENT_DONE &&
            scheduler_complete(s->scheduler, event.task, event.at_us - event.start_us)) {
            const struct task *task = &s->scheduler->tasks.items[event.task];
            for (size_t i = 0; i < task->count; i++)
                s->times_counted[task->first + i]++;
        }
        ask(s, event.worker, event.at_us);
    }
    return event.at_us;
}

uint64_t simulation_run(struct scheduler *scheduler, size_t workers, enum fault fault,
                        uint64_t span_us, uint8_t *times_counted)
{
    struct simulation s = {fault, .seed = 1, span_us, scheduler};
    s.times_counted = times_counted;
    for (size_t worker = 0; worker < workers; worker++)
        post(&s, (struct event){.worker = worker, .type = EVENT_ASKS});
    uint64_t took_us = run_to_the_end(&s);
    array_free(&s.heap);
    return took_us;
}
