// Facts about one run: each worker's counters and timers, and the coordinator's stages.
#pragma once

#include "coordinator/console/output_folder.h"
#include "proto/base/array.h"
#include "proto/wire/message.h"

struct logged_task {
    const char *kind;     // of input, or the reducer
    bool reduces, cached; // the latter only of a reduce task
    const char *first_path;
    uint32_t part, parts;
    size_t inputs;
    uint64_t start_us; // since the run began, by the coordinator's clock
    struct telemetry telemetry;
};

struct logged_worker {
    const char *name; // unique, and safe in a file name
    ARRAY(struct logged_task) tasks;
};

struct logged_stage {
    const char *name;
    uint64_t start_us;
    struct phase_time time;
};

struct run_log {
    uint64_t start_us;
    struct phase_time stage_start;
    ARRAY(struct logged_stage) stages;
    ARRAY(struct logged_worker) workers;
    uint64_t retries, reissues, refusals;
    uint64_t cache_hits, cache_misses; // in tasks; a hit is one with no input missed
    uint64_t reduce_hits, reduce_misses;
    struct arena arena;
};

void run_log_start(struct run_log *log);
void run_log_free(struct run_log *log);

// Charges the time since the last call to a stage of the coordinator. `name` is borrowed.
void run_log_end_stage(struct run_log *log, const char *name);

// Returns the worker's index. Its name may be changed.
size_t run_log_add_worker(struct run_log *log, struct bytes name);

// `start_us` is from clock_steady_us.
void run_log_add_task(struct run_log *log, size_t worker, const struct input *inputs, size_t count,
                      uint64_t start_us, const struct telemetry *telemetry);

// The same for a reduce task, which the scheduler knew as `task`. `reducer` is borrowed.
void run_log_add_reduce(struct run_log *log, size_t worker, const char *reducer,
                        const struct input *task, uint64_t start_us,
                        const struct telemetry *telemetry);

// The most that any process has held.
uint64_t run_log_peak_memory(const struct run_log *log);

// Adds one task's telemetry to a total.
void telemetry_add(struct telemetry *total, const struct telemetry *more);
struct telemetry run_log_worker_total(const struct logged_worker *worker);
const char *task_phase_name(enum task_phase phase);

// Writes run/ (run_files.c).
void run_log_write(const struct run_log *log, struct output_folder *folder);

// The tables of --time-report and --stats (run_tables.c).
void run_log_print_times(const struct run_log *log, struct buffer *out);
void run_log_print_counters(const struct run_log *log, struct buffer *out);
