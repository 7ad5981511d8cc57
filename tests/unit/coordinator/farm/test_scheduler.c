// The scheduler in a seeded simulation of a farm.
#include "proto/base/number.h"
#include "tests/unit/simulation.h"
#include "tests/unit/unit.h"

#include <stdio.h>

// The ideal is all workers healthy and never idle. Returns the time taken, as a percentage of that.
static double simulate(enum fault fault, size_t workers, size_t count, uint64_t smallest)
{
    uint64_t seed = 1, work_us = 0;
    uint8_t *times_counted = memory_zeroed(count, 1);
    struct input *inputs = memory_zeroed(count, sizeof *inputs);
    for (size_t i = 0; i < count; i++) {
        inputs[i] =
            (struct input){.parts = 1, .size = smallest + random_below(&seed, 3 * smallest)};
        work_us += inputs[i].size / BYTES_PER_US;
    }
    struct scheduler scheduler;
    scheduler_init(&scheduler, inputs, count, workers, (uint64_t)1000 * MS);
    size_t tasks = scheduler.tasks.count;
    uint64_t ideal_us = work_us / workers;
    double percent = 100 *
                     (double)simulation_run(&scheduler, workers, fault, ideal_us, times_counted) /
                     (double)ideal_us;
    printf("%zu workers, %zu tasks: %.1f%% of the ideal time\n", workers, tasks, percent);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(times_counted[i], 1);
    scheduler_free(&scheduler);
    free(times_counted);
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

TEST(batches_of_instrumentation_profiles_shrink)
{
    struct input inputs[600];
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = (struct input){.kind = INPUT_INSTR_PROFILE, .parts = 1, .size = 90 * KIB};
    struct scheduler scheduler;
    scheduler_init(&scheduler, inputs, COUNT_OF(inputs), 2, 0);
    assert_in_range(scheduler.tasks.count, 8, 12);
    assert_int_equal(scheduler.tasks.items[0].count, COUNT_OF(inputs) / 4);
    assert_in_range(array_last(&scheduler.tasks)->count, 1, COUNT_OF(inputs) / 32);
    scheduler_free(&scheduler);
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
        cmocka_unit_test(batches_of_instrumentation_profiles_shrink),
        cmocka_unit_test(only_the_input_that_kills_workers_is_given_up),
        cmocka_unit_test(offered_inputs_go_only_to_their_site_and_leaving_is_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
