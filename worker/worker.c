#include "worker/worker.h"

#include "proto/base/clock.h"
#include "proto/base/number.h"
#include "proto/wire/transport.h"
#include "worker/task.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_US = 100 * 1000, WAIT_FOREVER = -1 };

struct worker {
    struct transport *transport;
    struct error *err;
    bool stopped;

    // Of the task in hand.
    uint64_t run, attempt;
    unsigned credit;
    struct buffer chunk;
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

static void send_message(struct worker *worker, struct message message)
{
    message.run = worker->run;
    message.attempt = worker->attempt;
    if (!worker->stopped && !transport_send(worker->transport, BYTES(""), &message)) {
        fail_with(worker->err, "cannot send to the coordinator");
        worker->stopped = true;
    }
}

// False once the worker should stop.
static bool receive_message(struct worker *worker, struct message *message)
{
    while (!worker->stopped) {
        struct envelope envelope;
        enum receipt receipt =
            transport_receive(worker->transport, WAIT_FOREVER, &envelope, worker->err);
        if (receipt == RECEIVED_NOTHING)
            continue;
        *message = envelope.message;
        worker->stopped = receipt == RECEIVED_MALFORMED || message->type == MESSAGE_STOP;
        return !worker->stopped;
    }
    return false;
}

static void send_chunk(struct worker *worker)
{
    end_phase(worker, TASK_PHASE_READ);
    for (struct message message; !worker->credit && receive_message(worker, &message);)
        worker->credit += message.type == MESSAGE_CREDIT && message.attempt == worker->attempt;
    send_message(worker,
                 (struct message){.type = MESSAGE_CHUNK, .content = buffer_bytes(&worker->chunk)});
    worker->credit--;
    worker->chunk.size = 0;
    end_phase(worker, TASK_PHASE_SEND);
}

static void write_result(void *context, struct bytes result)
{
    struct worker *worker = context;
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
    send_message(worker, (struct message){.type = MESSAGE_PROGRESS, .bytes_read = bytes_read});
}

static void serve_task(struct worker *worker, const struct message *task)
{
    end_phase(worker, TASK_PHASE_WAIT);
    worker->run = task->run;
    worker->attempt = task->attempt;
    worker->credit = CREDIT_WINDOW;
    worker->last_progress_us = worker->phase_start.wall_us;

    // Waiting for credit receives other messages, which ends the life of this one.
    struct arena arena = {0};
    struct input *inputs = arena_alloc(&arena, task->input_count, sizeof *inputs);
    for (size_t i = 0; i < task->input_count; i++) {
        inputs[i] = task->inputs[i];
        inputs[i].path = arena_copy(&arena, bytes_of(inputs[i].path)).data;
    }
    task_run(inputs, task->input_count, &(struct task_sink){write_result, report_progress, worker},
             &worker->telemetry);
    arena_free(&arena);

    end_phase(worker, TASK_PHASE_READ);
    worker->telemetry.peak_memory = clock_peak_memory();
    send_message(worker, (struct message){.type = MESSAGE_DONE,
                                          .content = buffer_bytes(&worker->chunk),
                                          .telemetry = worker->telemetry});
    worker->chunk.size = 0;
    worker->telemetry = (struct telemetry){0};
}

bool worker_serve(const struct worker_settings *settings, struct error *err)
{
    if (settings->parent) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // The parent may have ended before that took effect.
        if ((uint64_t)getppid() != settings->parent)
            return true;
    }
    struct worker worker = {.err = err, .phase_start = {clock_steady_us(), clock_cpu_us()}};
    worker.transport = transport_connect(settings->endpoint, err);
    if (!worker.transport)
        return false;
    send_message(&worker,
                 (struct message){.type = MESSAGE_HELLO, .content = bytes_of(settings->name)});
    for (struct message message; receive_message(&worker, &message);)
        if (message.type == MESSAGE_TASK)
            serve_task(&worker, &message);
    transport_close(worker.transport);
    buffer_free(&worker.chunk);
    return !error_is_set(err);
}
