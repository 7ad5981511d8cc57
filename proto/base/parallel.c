#include "proto/base/parallel.h"

#include "proto/base/bytes.h"
#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

struct shared_work {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t i);
    void *context;
};

unsigned parallel_cpu_limit(void)
{
    const char *text = getenv(CPU_LIMIT_VARIABLE);
    uint64_t limit;
    if (!text || !*text)
        return UINT_MAX;
    return bytes_to_uint(bytes_of(text), &limit) ? (unsigned)number_min(limit, UINT_MAX) : 0;
}

unsigned parallel_cpu_count(void)
{
    cpu_set_t cpus;
    unsigned count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (unsigned)CPU_COUNT(&cpus) : 1;
    return (unsigned)number_max(number_min(count, parallel_cpu_limit()), 1);
}

static void *take_work(void *argument)
{
    struct shared_work *shared = argument;
    for (size_t i; (i = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->work(shared->context, i);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t i),
                  void *context)
{
    struct shared_work shared = {.count = count, .work = work, .context = context};
    size_t wanted = number_min(count, threads), started = 0;
    pthread_t *others = memory_alloc(wanted, sizeof *others);
    // A thread that cannot start only leaves more for the rest.
    while (started + 1 < wanted && pthread_create(&others[started], NULL, take_work, &shared) == 0)
        started++;
    take_work(&shared);
    while (started)
        pthread_join(others[--started], NULL);
    free(others);
}
