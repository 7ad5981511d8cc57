#include "worker/worker.h"

#include "proto/base/clock.h"
#include "proto/base/compression.h"
#include "proto/base/number.h"
#include "proto/wire/version.h"
#include "worker/depot.h"
#include "worker/reduce_memo.h"
#include "worker/task.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_US = 100 * 1000 };

// A worker's part in one run, over one connection.
struct worker {
    const struct worker_settings *settings;
    struct link link;
    struct files files;
    struct worker_depot depot;
    uint64_t spilling; // the tables whose segments go there
    struct cache_address given_cache;
    struct cache cache; // in use if its store has an address
    bool warned, has_stored;
    struct arena arena;

    // Of the task in hand.
    struct buffer chunk, packed;
    uint64_t last_progress_us;
    struct telemetry telemetry;
    struct phase_time phase_start;
};

// Charges the time since the last call to `phase`.
static void end_phase(struct worker *worker, enum task_phase phase)
{
    struct phase_time now = {clock_steady_us(), clock_cpu_us()};
    worker->telemetry.phases[phase].wall_us += now.wall_us - worker->phase_start.wall_us;
    worker->telemetry.phases[phase].cpu_us += now.cpu_us - worker->phase_start.cpu_us;
    worker->phase_start = now;
}

// Valid until the next write. On the private socket, compressing would only cost time.
static struct bytes take_chunk(struct worker *worker)
{
    struct bytes plain = buffer_bytes(&worker->chunk);
    worker->chunk.size = worker->packed.size = 0;
    if (worker->settings->is_local)
        return plain;
    compress_zstd(plain, &worker->packed);
    return buffer_bytes(&worker->packed);
}

static void send_chunk(struct worker *worker)
{
    end_phase(worker, TASK_PHASE_READ);
    link_send_on_credit(&worker->link,
                        (struct message){.type = MESSAGE_CHUNK, .content = take_chunk(worker)});
    end_phase(worker, TASK_PHASE_SEND);
}

static void write_result(void *context, struct bytes result)
{
    struct worker *worker = context;
    worker->link.steps++;
    worker->telemetry.result_bytes += result.size;
    while (result.size) {
        size_t size = number_min(result.size, CHUNK_SIZE - worker->chunk.size);
        buffer_add(&worker->chunk, (struct bytes){result.data, size});
        result = bytes_after(result, size);
        if (worker->chunk.size == CHUNK_SIZE)
            send_chunk(worker);
    }
}

static void report_progress(void *context, uint64_t bytes_read)
{
    struct worker *worker = context;
    uint64_t now = clock_steady_us();
    if (now - worker->last_progress_us < PROGRESS_INTERVAL_US)
        return;
    worker->last_progress_us = now;
    worker->link.bytes_read = bytes_read;
    worker->link.steps++;
    link_report(&worker->link);
}

static void warn_of_cache(struct worker *worker)
{
    if (worker->warned || !error_is_set(&worker->cache.fault))
        return;
    worker->warned = true;
    const char *text = arena_printf(&worker->arena, "%s: %s", worker->cache.store.address->shown,
                                    worker->cache.fault.what);
    link_send(&worker->link, (struct message){.type = MESSAGE_WARNING, .text = bytes_of(text)});
}

static void read_inputs(struct worker *worker, const struct message *task)
{
    // Receiving other messages ends the life of this one.
    struct arena arena = {0};
    struct input *inputs = arena_alloc(&arena, task->input_count, sizeof *inputs);
    for (size_t i = 0; i < task->input_count; i++) {
        inputs[i] = task->inputs[i];
        inputs[i].path = arena_copy(&arena, bytes_of(inputs[i].path)).data;
        inputs[i].surroundings = arena_copy(&arena, inputs[i].surroundings);
    }
    struct error ignored = {0};
    worker->files.stamps = cursor_over(arena_copy(&arena, task->content), &ignored);
    worker->files.offered = task->offered;
    worker->files.fetched_bytes = 0;
    struct error unstored = {0};
    struct depot depot = worker_depot_open(&worker->depot, &unstored);
    task_run(inputs, task->input_count,
             &(struct task_host){write_result, report_progress, worker, &worker->files,
                                 worker->cache.store.address ? &worker->cache : NULL,
                                 worker->depot.folder ? &depot : NULL, worker->spilling},
             &worker->telemetry);
    worker_depot_close(&worker->depot);
    worker->telemetry.fetched_bytes = worker->files.fetched_bytes;
    worker->has_stored |= worker->telemetry.cache_misses != 0;
    arena_free(&arena);
    warn_of_cache(worker);
}

static void run_reducer(struct worker *worker, const struct reducer *reducer,
                        struct reduction *task)
{
    if (!worker->cache.store.address) {
        reducer->run(task);
        return;
    }
    bool found = reduce_memo_run(reducer, task, &worker->depot, &worker->cache);
    worker->telemetry.cache_hits = found;
    worker->telemetry.cache_misses = !found;
    worker->has_stored |= !found;
    warn_of_cache(worker);
}

// The result is why it failed, or an empty text and the parcels that it stored.
static void reduce(struct worker *worker, const struct message *order)
{
    const struct reducer *reducer = worker->settings->reducers;
    while (reducer->name && strcmp(reducer->name, order->text.data) != 0)
        reducer++;
    struct error err = {0};
    struct buffer content = {0}, result = {0};
    buffer_add(&content, order->content);
    struct cursor c = cursor_over(buffer_bytes(&content), &err);
    struct reduction task = {cursor_slice(&c, cursor_uleb(&c)),
                             .depot = worker_depot_open(&worker->depot, &err)};
    worker->depot.gathers = true;
    worker->depot.expected = &task.inputs;
    if (!reducer->name)
        fail_with(&err, "the worker knows no such task");
    else if (parcels_decode(&c, &task.inputs))
        run_reducer(worker, reducer, &task);
    worker_depot_flush(&worker->depot, &err);

    buffer_add_sized(&result, bytes_of(err.what));
    parcels_encode(&worker->depot.stored, &result);
    write_result(worker, buffer_bytes(&result));
    worker->telemetry.bytes = worker->depot.loaded_bytes;
    worker->telemetry.fetched_bytes = worker->depot.fetched_bytes;
    worker_depot_close(&worker->depot);
    array_free(&task.inputs.all);
    buffer_free(&content);
    buffer_free(&result);
}

static void list_offer(struct worker *worker, struct bytes request)
{
    struct buffer listing = {0};
    if (worker->settings->offer)
        worker->settings->list(worker->settings->list_context, request, &listing);
    write_result(worker, buffer_bytes(&listing));
    buffer_free(&listing);
}

static void serve_attempt(struct worker *worker, const struct message *order)
{
    end_phase(worker, TASK_PHASE_WAIT);
    worker->last_progress_us = worker->phase_start.wall_us;
    if (order->type == MESSAGE_TASK)
        read_inputs(worker, order);
    else if (order->type == MESSAGE_REDUCE)
        reduce(worker, order);
    else
        list_offer(worker, order->content);
    end_phase(worker, TASK_PHASE_READ);
    worker->telemetry.peak_memory = clock_peak_memory();
    link_send(&worker->link, (struct message){.type = MESSAGE_DONE,
                                              .content = take_chunk(worker),
                                              .telemetry = worker->telemetry});
    worker->telemetry = (struct telemetry){0};
}

// A coordinator cannot make a remote worker touch a path outside its roots.
static void take_terms(struct worker *worker, const struct message *welcome)
{
    const struct worker_settings *settings = worker->settings;
    struct cache_address *given = &worker->given_cache;
    worker->files.folder = arena_copy(&worker->arena, welcome->path).data;
    if (settings->cache)
        worker->cache.store =
            (struct store){.address = settings->cache, .size_limit = settings->cache_size};
    else if (cache_address_parse(given, welcome->cache.data, &worker->arena, &(struct error){0}) &&
             (settings->is_local || !given->path || roots_hold(&settings->roots, given->path)))
        worker->cache.store = (struct store){.address = given, .size_limit = welcome->cache_size};
}

// Its name is new for each run, so a folder of that name is the coordinator's own.
static void take_work_folder(struct worker *worker, const struct message *spill)
{
    const char *path = spill->path.data;
    worker->spilling = spill->tables;
    if ((worker->settings->is_local || roots_hold(&worker->settings->roots, path)) &&
        access(path, W_OK | X_OK) == 0)
        worker->depot.folder = arena_copy(&worker->arena, bytes_of(path)).data;
}

static bool is_asked_to_leave(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

static bool has_waited_too_long(const struct worker_settings *settings, uint64_t alone_since_us)
{
    return !settings->is_local && !settings->persist &&
           (clock_steady_us() - alone_since_us) / 1000000 >= settings->patience_seconds;
}

static void finish(struct worker *worker)
{
    const struct cache_address *own = worker->settings->cache;
    link_close(&worker->link);
    if (own && !own->is_redis && worker->has_stored)
        folder_trim(own->path, worker->settings->cache_size);
    cache_close(&worker->cache);
    files_close(&worker->files);
    buffer_free(&worker->chunk);
    buffer_free(&worker->packed);
    arena_free(&worker->arena);
}

static enum link_state serve_connection(const struct worker_settings *settings,
                                        uint64_t *alone_since_us, struct error *err)
{
    struct worker worker = {
        .settings = settings,
        .files = {.link = &worker.link, .roots = &settings->roots},
        .depot = {.link = &worker.link},
        .phase_start = {clock_steady_us(), clock_cpu_us()},
    };
    struct link *link = &worker.link;
    link_open(link, settings->is_local ? CHANNEL_LOCAL : CHANNEL_REMOTE, settings->endpoint,
              settings->keys,
              &(struct message){.type = MESSAGE_HELLO,
                                .version = bytes_of(reader_version),
                                .name = bytes_of(settings->name),
                                .offer = bytes_of(settings->offer ? settings->offer : "")},
              err);
    while (link->state == LINK_OPEN && !is_asked_to_leave() &&
           (link->run || !has_waited_too_long(settings, *alone_since_us))) {
        struct message message;
        if (!link_receive(link, LINK_WAIT_MS, &message))
            continue;
        if (message.type == MESSAGE_WELCOME)
            take_terms(&worker, &message);
        else if (message.type == MESSAGE_SPILL)
            take_work_folder(&worker, &message);
        else if (message.type != MESSAGE_DATA && message.type != MESSAGE_DIGEST)
            serve_attempt(&worker, &message);
    }
    link_say_goodbye(link);
    if (link->run)
        *alone_since_us = clock_steady_us();
    finish(&worker);
    return link->state;
}

bool worker_serve(const struct worker_settings *settings, struct error *err)
{
    for (uint64_t alone_since_us = clock_steady_us();;) {
        enum link_state end = serve_connection(settings, &alone_since_us, err);
        if (end == LINK_FAILED)
            return false;
        if (settings->is_local || is_asked_to_leave() ||
            (end == LINK_STOPPED && !settings->persist))
            return true;
        if (has_waited_too_long(settings, alone_since_us))
            return fail_with(err, "no coordinator has answered for %" PRIu64 " s (--timeout)",
                             settings->patience_seconds);
    }
}
