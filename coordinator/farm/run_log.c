#include "coordinator/farm/run_log.h"

#include "proto/base/clock.h"
#include "proto/base/number.h"
#include "proto/wire/claim.h"

#include <ctype.h>

enum { LONGEST_WORKER_NAME = 100 };

void run_log_start(struct run_log *log)
{
    *log = (struct run_log){.stage_start = {clock_steady_us(), clock_cpu_us()}};
    log->start_us = log->stage_start.wall_us;
}

void run_log_free(struct run_log *log)
{
    for (size_t i = 0; i < log->workers.count; i++)
        array_free(&log->workers.items[i].tasks);
    array_free(&log->workers);
    array_free(&log->stages);
    arena_free(&log->arena);
}

void run_log_end_stage(struct run_log *log, const char *name)
{
    struct phase_time start = log->stage_start, now = {clock_steady_us(), clock_cpu_us()};
    array_push(&log->stages,
               (struct logged_stage){name,
                                     start.wall_us - log->start_us,
                                     {now.wall_us - start.wall_us, now.cpu_us - start.cpu_us}});
    log->stage_start = now;
}

static bool is_taken(const struct run_log *log, const char *name)
{
    for (size_t i = 0; i < log->workers.count; i++)
        if (strcmp(log->workers.items[i].name, name) == 0)
            return true;
    return false;
}

size_t run_log_add_worker(struct run_log *log, struct bytes name)
{
    name.size = number_min(name.size, LONGEST_WORKER_NAME);
    char *safe = (char *)arena_copy(&log->arena, name).data;
    for (size_t i = 0; i < name.size; i++)
        if (!isalnum((unsigned char)safe[i]) && safe[i] != '.' && safe[i] != '-')
            safe[i] = '_';
    // No worker's own name has a plus.
    if (is_taken(log, safe))
        safe = arena_printf(&log->arena, "%s+%zu", safe, log->workers.count);
    array_push(&log->workers, (struct logged_worker){.name = safe});
    return log->workers.count - 1;
}

void run_log_add_task(struct run_log *log, size_t worker, const struct input *inputs, size_t count,
                      uint64_t start_us, const struct telemetry *telemetry)
{
    log->cache_hits += telemetry->cache_hits && !telemetry->cache_misses;
    log->cache_misses += telemetry->cache_misses != 0;
    array_push(&log->workers.items[worker].tasks,
               (struct logged_task){
                   .kind = input_kind_name(inputs->kind),
                   .first_path = arena_copy(&log->arena, bytes_of(inputs->path)).data,
                   .part = inputs->part,
                   .parts = inputs->parts,
                   .inputs = count,
                   .start_us = start_us - log->start_us,
                   .telemetry = *telemetry,
               });
}

void run_log_add_reduce(struct run_log *log, size_t worker, const char *reducer,
                        const struct input *task, uint64_t start_us,
                        const struct telemetry *telemetry)
{
    struct logged_task logged = {
        .kind = reducer,
        .reduces = true,
        .cached = telemetry->cache_hits,
        .first_path = "",
        .part = task->position,
        .start_us = start_us - log->start_us,
        .telemetry = *telemetry,
    };
    log->reduce_hits += logged.cached;
    log->reduce_misses += telemetry->cache_misses != 0;
    logged.telemetry.cache_hits = logged.telemetry.cache_misses = 0;
    array_push(&log->workers.items[worker].tasks, logged);
}

uint64_t run_log_peak_memory(const struct run_log *log)
{
    uint64_t peak = clock_peak_memory();
    for (size_t i = 0; i < log->workers.count; i++)
        peak = number_max(peak, run_log_worker_total(&log->workers.items[i]).peak_memory);
    return peak;
}

void telemetry_add(struct telemetry *total, const struct telemetry *more)
{
    total->bytes += more->bytes;
    total->rows += more->rows;
    total->result_bytes += more->result_bytes;
    total->fetched_bytes += more->fetched_bytes;
    total->cache_hits += more->cache_hits;
    total->cache_misses += more->cache_misses;
    total->peak_memory = number_max(total->peak_memory, more->peak_memory);
    for (size_t i = 0; i < TASK_PHASE_COUNT; i++) {
        total->phases[i].wall_us += more->phases[i].wall_us;
        total->phases[i].cpu_us += more->phases[i].cpu_us;
    }
}

struct telemetry run_log_worker_total(const struct logged_worker *worker)
{
    struct telemetry total = {0};
    for (size_t i = 0; i < worker->tasks.count; i++)
        telemetry_add(&total, &worker->tasks.items[i].telemetry);
    return total;
}

const char *task_phase_name(enum task_phase phase)
{
    static const char *const names[TASK_PHASE_COUNT] = {
        [TASK_PHASE_WAIT] = "wait", [TASK_PHASE_READ] = "read", [TASK_PHASE_SEND] = "send"};
    return names[phase];
}
