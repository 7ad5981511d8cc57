#include "proto/base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t read_clock(clockid_t id)
{
    struct timespec now = {0};
    clock_gettime(id, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t clock_steady_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t clock_cpu_us(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

// Not getrusage: its peak starts at that of the process which spawned this one.
uint64_t clock_peak_memory(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    uint64_t peak = 0;
    for (char line[256]; !peak && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            peak = strtoull(line + 6, NULL, 10) * 1024;
    fclose(status);
    return peak;
}

void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t us)
{
    us += clock_steady_us();
    struct timespec until = {(time_t)(us / 1000000), (long)(us % 1000000 * 1000)};
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}
