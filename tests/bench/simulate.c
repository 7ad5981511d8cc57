// Each line of input is a stage: a count of workers, a count of tasks, and each task's
// microseconds. Prints how many microseconds each stage takes the real scheduler, with workers that
// never fail.
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "tests/unit/simulation.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static uint64_t simulate_stage(char **text)
{
    size_t workers = strtoull(*text, text, 10), count = strtoull(*text, text, 10);
    struct input *inputs = memory_zeroed(count, sizeof *inputs);
    uint8_t *times_counted = memory_zeroed(count, 1);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (struct input){.parts = 1, .size = strtoull(*text, text, 10) * BYTES_PER_US};
    struct scheduler scheduler;
    scheduler_init_unbatched(&scheduler, inputs, count, (uint64_t)1000 * MS);
    uint64_t took_us = simulation_run(&scheduler, workers, FAULT_NONE, 1, times_counted);
    scheduler_free(&scheduler);
    free(inputs);
    free(times_counted);
    return took_us;
}

int main(void)
{
    struct buffer input = {0};
    bool ok = file_read_rest(STDIN_FILENO, GIB, &input, &(struct error){0});
    for (char *text = buffer_text(&input); ok && text[strspn(text, " \n")];)
        printf("%" PRIu64 "\n", simulate_stage(&text));
    buffer_free(&input);
    return !ok;
}
