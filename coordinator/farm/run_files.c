// run/worker-NAME.jsonl, run/summary.json and run/trace.json.
#include "coordinator/farm/run_log.h"

#include "coordinator/print/json_writer.h"
#include "proto/base/clock.h"

static void add_time(struct json_writer *json, const char *key, struct phase_time time)
{
    json_begin_object(json, key);
    json_uint(json, "wall_us", time.wall_us);
    json_uint(json, "cpu_us", time.cpu_us);
    json_end_object(json);
}

static void add_telemetry(struct json_writer *json, const struct telemetry *telemetry)
{
    json_uint(json, "bytes", telemetry->bytes);
    json_uint(json, "rows", telemetry->rows);
    json_uint(json, "result_bytes", telemetry->result_bytes);
    json_uint(json, "fetched_bytes", telemetry->fetched_bytes);
    json_uint(json, "input_hits", telemetry->cache_hits);
    json_uint(json, "input_misses", telemetry->cache_misses);
    json_uint(json, "peak_memory", telemetry->peak_memory);
    json_begin_object(json, "phases");
    for (enum task_phase phase = 0; phase < TASK_PHASE_COUNT; phase++)
        add_time(json, task_phase_name(phase), telemetry->phases[phase]);
    json_end_object(json);
}

static void add_task(struct json_writer *json, const char *key, const struct logged_task *task)
{
    json_begin_object(json, key);
    json_text(json, "kind", task->kind);
    json_text(json, "path", task->first_path);
    json_uint(json, "part", task->part);
    json_uint(json, "parts", task->parts);
    json_uint(json, "inputs", task->inputs);
    json_uint(json, "start_us", task->start_us);
    if (task->reduces)
        json_bool(json, "cached", task->cached);
    add_telemetry(json, &task->telemetry);
    json_end_object(json);
}

static void write_stream(const struct logged_worker *worker, struct output_folder *folder)
{
    struct buffer text = {0};
    struct json_writer json;
    json_open(&json, &text, JSON_LINES);
    for (size_t i = 0; i < worker->tasks.count; i++)
        add_task(&json, NULL, &worker->tasks.items[i]);
    json_close(&json);
    char *name = memory_printf("run/worker-%s.jsonl", worker->name);
    output_folder_write(folder, name, buffer_bytes(&text));
    free(name);
    buffer_free(&text);
}

static void add_summary(struct json_writer *json, const struct run_log *log)
{
    uint64_t tasks = 0;
    struct telemetry all = {0};
    json_begin_array(json, "workers");
    for (size_t i = 0; i < log->workers.count; i++) {
        const struct logged_worker *worker = &log->workers.items[i];
        struct telemetry total = run_log_worker_total(worker);
        json_begin_object(json, NULL);
        json_text(json, "name", worker->name);
        json_uint(json, "tasks", worker->tasks.count);
        add_telemetry(json, &total);
        json_end_object(json);
        tasks += worker->tasks.count;
        telemetry_add(&all, &total);
    }
    json_end_array(json);
    json_uint(json, "tasks", tasks);
    json_uint(json, "retries", log->retries);
    json_uint(json, "reissues", log->reissues);
    json_uint(json, "refusals", log->refusals);
    json_uint(json, "bytes", all.bytes);
    json_uint(json, "rows", all.rows);
    json_uint(json, "wall_us", clock_steady_us() - log->start_us);
    json_begin_object(json, "cache");
    json_uint(json, "hits", log->cache_hits);
    json_uint(json, "misses", log->cache_misses);
    json_end_object(json);
    json_begin_object(json, "reduce_cache");
    json_uint(json, "hits", log->reduce_hits);
    json_uint(json, "misses", log->reduce_misses);
    json_end_object(json);
    json_begin_object(json, "coordinator");
    json_uint(json, "peak_memory", clock_peak_memory());
    json_begin_object(json, "phases");
    for (size_t i = 0; i < log->stages.count; i++)
        add_time(json, log->stages.items[i].name, log->stages.items[i].time);
    json_end_object(json);
    json_end_object(json);
}

static void begin_event(struct json_writer *json, const char *type, const char *name, size_t lane)
{
    json_begin_object(json, NULL);
    json_text(json, "ph", type);
    json_text(json, "name", name);
    json_uint(json, "pid", 1);
    json_uint(json, "tid", lane + 1);
}

static void name_lane(struct json_writer *json, size_t lane, const char *name)
{
    begin_event(json, "M", "thread_name", lane);
    json_begin_object(json, "args");
    json_text(json, "name", name);
    json_end_object(json);
    json_end_object(json);
}

static void add_trace(struct json_writer *json, const struct run_log *log)
{
    json_begin_array(json, "traceEvents");
    name_lane(json, 0, "coordinator");
    for (size_t i = 0; i < log->stages.count; i++) {
        begin_event(json, "X", log->stages.items[i].name, 0);
        json_uint(json, "ts", log->stages.items[i].start_us);
        json_uint(json, "dur", log->stages.items[i].time.wall_us);
        json_end_object(json);
    }
    for (size_t w = 0; w < log->workers.count; w++) {
        const struct logged_worker *worker = &log->workers.items[w];
        name_lane(json, w + 1, worker->name);
        for (size_t i = 0; i < worker->tasks.count; i++) {
            const struct logged_task *task = &worker->tasks.items[i];
            const struct phase_time *phases = task->telemetry.phases;
            begin_event(json, "X", task->kind, w + 1);
            json_uint(json, "ts", task->start_us);
            json_uint(json, "dur",
                      phases[TASK_PHASE_READ].wall_us + phases[TASK_PHASE_SEND].wall_us);
            add_task(json, "args", task);
            json_end_object(json);
        }
    }
    json_end_array(json);
}

static void write_object(const struct run_log *log, struct output_folder *folder, const char *name,
                         enum json_style style,
                         void (*add_members)(struct json_writer *, const struct run_log *))
{
    struct buffer text = {0};
    struct json_writer json;
    json_open(&json, &text, style);
    json_begin_object(&json, NULL);
    add_members(&json, log);
    json_end_object(&json);
    json_close(&json);
    output_folder_write(folder, name, buffer_bytes(&text));
    buffer_free(&text);
}

void run_log_write(const struct run_log *log, struct output_folder *folder)
{
    for (size_t i = 0; i < log->workers.count; i++)
        write_stream(&log->workers.items[i], folder);
    write_object(log, folder, "run/summary.json", JSON_INDENTED, add_summary);
    write_object(log, folder, "run/trace.json", JSON_LINES, add_trace);
}
