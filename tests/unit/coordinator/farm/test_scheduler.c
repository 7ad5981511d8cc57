// The scheduler in a seeded simulation of a farm.
#include "coordinator/farm/scheduler.h"
#include "proto/base/number.h"
#include "tests/unit/unit.h"

#include <stdio.h>

enum {
    MS = 1000,
    BYTES_PER_US = 40,
    TICK_US = 20 * MS, // how often the dispatcher offers idle workers a task
    CLOSE_NOTICED_US = 1000 * MS,
    LEASE_US = 30 * 1000 * MS,
    RESTART_US = 100 * MS,
};

enum fault {
    FAULT_CRASHES, // one attempt in twenty ends its worker, which is started again
    FAULT_HOSTS,   // one worker in twenty falls silent for good, and another is thirty times slower
};

// What a worker will next tell the scheduler, and when.
struct event {
    uint64_t at_us, start_us;
    size_t worker, task;
    enum { EVENT_ASKS, EVENT_DONE, EVENT_LOST } type;
};

struct simulation {
    enum fault fault;
    uint64_t seed, work_us, ideal_us;
    struct scheduler scheduler;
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
    if (scheduler_take(&s->scheduler, 0, now, &event.task)) {
        uint64_t length = s->scheduler.tasks.items[event.task].bytes / BYTES_PER_US;
        if (s->fault == FAULT_HOSTS && worker % 20 == 1)
            length *= 30;
        uint64_t death = hash_mix(7, worker) % s->ideal_us;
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
    while (!scheduler_is_finished(&s->scheduler)) {
        event = next_event(s);
        if (event.type == EVENT_LOST) {
            assert_int_not_equal(scheduler_fail(&s->scheduler, event.task, BLAME_REMOTE),
                                 FAILURE_FINAL);
            continue;
        }
        if (event.type == EVENT_DONE &&
            scheduler_complete(&s->scheduler, event.task, event.at_us - event.start_us)) {
            const struct task *task = &s->scheduler.tasks.items[event.task];
            for (size_t i = 0; i < task->count; i++)
                s->times_counted[task->first + i]++;
        }
        ask(s, event.worker, event.at_us);
    }
    return event.at_us;
}

// The ideal is all workers healthy and never idle. Returns the time taken, as a percentage of that.
static double simulate(enum fault fault, size_t workers, size_t count, uint64_t smallest)
{
    struct simulation s = {.fault = fault, .seed = 1, .times_counted = memory_zeroed(count, 1)};
    struct input *inputs = memory_zeroed(count, sizeof *inputs);
    for (size_t i = 0; i < count; i++) {
        inputs[i] =
            (struct input){.parts = 1, .size = smallest + random_below(&s.seed, 3 * smallest)};
        s.work_us += inputs[i].size / BYTES_PER_US;
    }
    s.ideal_us = s.work_us / workers;
    scheduler_init(&s.scheduler, inputs, count, workers, (uint64_t)1000 * MS);
    size_t tasks = s.scheduler.tasks.count;
    for (size_t worker = 0; worker < workers; worker++)
        post(&s, (struct event){.worker = worker, .type = EVENT_ASKS});
    double percent = 100 * (double)run_to_the_end(&s) / (double)s.ideal_us;
    printf("%zu workers, %zu tasks: %.1f%% of the ideal time\n", workers, tasks, percent);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(s.times_counted[i], 1);
    scheduler_free(&s.scheduler);
    array_free(&s.heap);
    free(s.times_counted);
    free(inputs);
    return percent;
}

TEST(a_million_tasks_with_one_attempt_in_twenty_failing)
{
    assert_true(simulate(FAULT_CRASHES, 1000, 1000000, 8 * MIB) < 110);
}

TEST(a_million_tasks_with_one_worker_in_twenty_dead_and_one_slow)
{
    assert_true(simulate(FAULT_HOSTS, 1000, 1000000, 8 * MIB) < 110);
}

TEST(halved_batches_count_each_input_once)
{
    assert_true(simulate(FAULT_CRASHES, 10, 200000, 100 * KIB) < 110);
}

TEST(only_the_input_that_kills_workers_is_given_up)
{
    enum { COUNT = 7, POISON = 4 };
    struct input inputs[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        inputs[i] = (struct input){.parts = 1, .size = 1};
    struct scheduler scheduler;
    scheduler_init(&scheduler, inputs, COUNT, 1, 0);
    size_t done = 0, given_up = 0;
    for (size_t id; scheduler_take(&scheduler, 0, 0, &id);) {
        struct task task = scheduler.tasks.items[id];
        if (task.first > POISON || task.first + task.count <= POISON)
            done += scheduler_complete(&scheduler, id, 0) * task.count;
        else if (scheduler_fail(&scheduler, id, BLAME_LOCAL) == FAILURE_FINAL)
            given_up += task.count;
    }
    assert_true(scheduler_is_finished(&scheduler) && done == COUNT - 1 && given_up == 1);
    scheduler_free(&scheduler);
}

TEST(offered_inputs_go_only_to_their_site_and_leaving_is_free)
{
    const struct input inputs[] = {{.parts = 1, .size = 9}, {.parts = 1, .size = 1, .site = 2}};
    struct scheduler scheduler;
    scheduler_init(&scheduler, inputs, COUNT_OF(inputs), 1, 0);
    size_t id;
    for (int i = 0; i < 2 * BLAME_LIMIT; i++) {
        assert_true(scheduler_take(&scheduler, 2, 0, &id) && scheduler.tasks.items[id].first == 1);
        assert_int_equal(scheduler_fail(&scheduler, id, BLAME_NONE), FAILURE_RETRIED);
    }
    assert_true(scheduler_take(&scheduler, 1, 0, &id) && scheduler.tasks.items[id].first == 0);
    assert_false(scheduler_take(&scheduler, 1, 0, &id));
    scheduler_free(&scheduler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_tasks_with_one_attempt_in_twenty_failing),
        cmocka_unit_test(a_million_tasks_with_one_worker_in_twenty_dead_and_one_slow),
        cmocka_unit_test(halved_batches_count_each_input_once),
        cmocka_unit_test(only_the_input_that_kills_workers_is_given_up),
        cmocka_unit_test(offered_inputs_go_only_to_their_site_and_leaving_is_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
