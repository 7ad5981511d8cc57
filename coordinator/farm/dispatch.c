#include "coordinator/farm/dispatch.h"

#include "coordinator/farm/local_workers.h"
#include "coordinator/farm/progress.h"
#include "coordinator/farm/scheduler.h"
#include "proto/base/clock.h"
#include "proto/base/number.h"
#include "proto/wire/transport.h"

#include <sys/random.h>

enum { POLL_MS = 20, MAX_FAILED_STARTS = 5 };

// A worker that has said hello.
struct peer {
    struct bytes address;
    size_t logged; // its index in the run log
    bool gone;

    uint64_t attempt; // 0 while it is free
    struct task task;
    uint64_t start_us, bytes_read;
    struct buffer result;
};

struct dispatcher {
    const struct dispatch_request *request;
    struct scheduler scheduler;
    struct transport *transport;
    struct local_workers locals;
    size_t wanted_locals, failed_starts;
    ARRAY(struct peer) peers;
    struct arena arena;
    uint64_t run, attempts;
    uint64_t bytes_done, last_reaping_us;
    struct progress progress;
};

static const char *name_of(const struct dispatcher *dispatcher, const struct peer *peer)
{
    return dispatcher->request->log->workers.items[peer->logged].name;
}

static void send_to(struct dispatcher *dispatcher, const struct peer *peer, struct message message)
{
    message.run = dispatcher->run;
    message.attempt = peer->attempt;
    // Its task then fails like that of any worker that dies.
    if (!transport_send(dispatcher->transport, peer->address, &message))
        local_workers_kill(&dispatcher->locals, name_of(dispatcher, peer));
}

static void assign_tasks(struct dispatcher *dispatcher)
{
    for (size_t i = 0; i < dispatcher->peers.count; i++) {
        struct peer *peer = &dispatcher->peers.items[i];
        if (peer->gone || peer->attempt)
            continue;
        if (!scheduler_take(&dispatcher->scheduler, &peer->task))
            return;
        peer->attempt = ++dispatcher->attempts;
        peer->start_us = clock_steady_us();
        send_to(dispatcher, peer,
                (struct message){.type = MESSAGE_TASK,
                                 .inputs = dispatcher->request->inputs + peer->task.first,
                                 .input_count = peer->task.count});
    }
}

static void release(struct peer *peer)
{
    peer->attempt = peer->bytes_read = 0;
    buffer_free(&peer->result);
}

static void complete_task(struct dispatcher *dispatcher, struct peer *peer,
                          const struct telemetry *telemetry)
{
    const struct dispatch_request *request = dispatcher->request;
    struct task task = peer->task;
    struct buffer result = peer->result;
    peer->result = (struct buffer){0};
    run_log_add_task(request->log, peer->logged, request->inputs + task.first, task.count,
                     peer->start_us, telemetry);
    scheduler_complete(&dispatcher->scheduler);
    dispatcher->bytes_done += task.bytes;
    release(peer);
    // The merger may make us wait, and the worker need not.
    assign_tasks(dispatcher);
    merger_add(request->merger, task.first, task.count, result);
}

static void lose_peer(struct dispatcher *dispatcher, struct peer *peer, const struct error *how)
{
    peer->gone = true;
    if (!peer->attempt)
        return;
    if (scheduler_fail(&dispatcher->scheduler, peer->task)) {
        dispatcher->request->log->retries++;
    } else {
        struct error err = {0};
        fail_with(&err, "reading it ended a worker %d times (%s)", MAX_FAILURES, how->what);
        merger_give_up(dispatcher->request->merger, peer->task.first, &err);
        dispatcher->bytes_done += peer->task.bytes;
    }
    release(peer);
}

static struct peer *find_peer(struct dispatcher *dispatcher, struct bytes address)
{
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        if (bytes_equal(dispatcher->peers.items[i].address, address))
            return &dispatcher->peers.items[i];
    return NULL;
}

static bool is_alive(const struct local_workers *locals, struct bytes name)
{
    for (size_t i = 0; i < locals->alive.count; i++)
        if (bytes_equal(bytes_of(locals->alive.items[i].name), name))
            return true;
    return false;
}

static void handle(struct dispatcher *dispatcher, const struct envelope *envelope)
{
    const struct message *message = &envelope->message;
    struct peer *peer = find_peer(dispatcher, envelope->sender);
    if (!peer && message->type == MESSAGE_HELLO &&
        is_alive(&dispatcher->locals, message->content)) {
        array_push(&dispatcher->peers,
                   (struct peer){
                       .address = arena_copy(&dispatcher->arena, envelope->sender),
                       .logged = run_log_add_worker(dispatcher->request->log, message->content),
                   });
        dispatcher->failed_starts = 0;
        return;
    }
    if (!peer || !peer->attempt || message->run != dispatcher->run ||
        message->attempt != peer->attempt)
        return;
    if (message->type == MESSAGE_PROGRESS) {
        peer->bytes_read = number_min(message->bytes_read, peer->task.bytes);
    } else if (message->type == MESSAGE_CHUNK) {
        send_to(dispatcher, peer, (struct message){.type = MESSAGE_CREDIT});
        buffer_add(&peer->result, message->content);
    } else if (message->type == MESSAGE_DONE) {
        buffer_add(&peer->result, message->content);
        complete_task(dispatcher, peer, &message->telemetry);
    }
}

static struct peer *find_peer_named(struct dispatcher *dispatcher, const char *name)
{
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        if (strcmp(name_of(dispatcher, &dispatcher->peers.items[i]), name) == 0)
            return &dispatcher->peers.items[i];
    return NULL;
}

static bool tend_workers(struct dispatcher *dispatcher, struct error *err)
{
    dispatcher->last_reaping_us = clock_steady_us();
    struct local_worker ended;
    for (struct error how = {0}; local_workers_reap(&dispatcher->locals, &ended, &how);
         how = (struct error){0}) {
        struct peer *peer = find_peer_named(dispatcher, ended.name);
        if (peer)
            lose_peer(dispatcher, peer, &how);
        else if (++dispatcher->failed_starts >= MAX_FAILED_STARTS + dispatcher->wanted_locals)
            return fail_with(err, "workers end as soon as they start (%s)", how.what);
    }
    struct error refusal = {0};
    while (dispatcher->locals.alive.count < dispatcher->wanted_locals &&
           !scheduler_is_finished(&dispatcher->scheduler))
        if (!local_workers_start_one(&dispatcher->locals, &refusal))
            return dispatcher->locals.alive.count || fail_with(err, "%s", refusal.what);
    return true;
}

static void show_progress(struct dispatcher *dispatcher)
{
    if (!progress_is_due(&dispatcher->progress))
        return;
    uint64_t done = dispatcher->bytes_done;
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        done += dispatcher->peers.items[i].bytes_read;
    progress_draw(&dispatcher->progress, done);
}

static bool serve(struct dispatcher *dispatcher, struct error *err)
{
    while (!scheduler_is_finished(&dispatcher->scheduler)) {
        if (clock_steady_us() - dispatcher->last_reaping_us >= (uint64_t)POLL_MS * 1000 &&
            !tend_workers(dispatcher, err))
            return false;
        assign_tasks(dispatcher);
        struct envelope envelope;
        struct error fault = {0};
        enum receipt receipt = transport_receive(dispatcher->transport, POLL_MS, &envelope, &fault);
        if (receipt == RECEIVED_MESSAGE)
            handle(dispatcher, &envelope);
        struct peer *sender =
            receipt == RECEIVED_MALFORMED ? find_peer(dispatcher, envelope.sender) : NULL;
        if (sender)
            local_workers_kill(&dispatcher->locals, name_of(dispatcher, sender));
        show_progress(dispatcher);
    }
    return true;
}

static void dismiss_workers(struct dispatcher *dispatcher)
{
    for (size_t i = 0; i < dispatcher->locals.alive.count; i++) {
        const char *name = dispatcher->locals.alive.items[i].name;
        struct peer *peer = find_peer_named(dispatcher, name);
        if (peer && !peer->attempt) {
            send_to(dispatcher, peer, (struct message){.type = MESSAGE_STOP});
            continue;
        }
        if (!peer)
            run_log_add_worker(dispatcher->request->log, bytes_of(name));
        local_workers_kill(&dispatcher->locals, name);
    }
}

bool dispatch_run(const struct dispatch_request *request, struct error *err)
{
    struct dispatcher dispatcher = {.request = request};
    if (getrandom(&dispatcher.run, sizeof dispatcher.run, 0) < 0)
        dispatcher.run = clock_steady_us();
    scheduler_init(&dispatcher.scheduler, request->inputs, request->input_count, request->workers);
    dispatcher.wanted_locals =
        request->start_idle_workers
            ? request->workers
            : number_min(request->workers, dispatcher.scheduler.waiting.count);
    uint64_t total = 0;
    for (size_t i = 0; i < request->input_count; i++)
        total += input_part_size(&request->inputs[i]);
    progress_start(&dispatcher.progress, total, request->show_progress);

    bool ok = local_workers_open(&dispatcher.locals, request->interrupt, err) &&
              (dispatcher.transport = transport_listen(dispatcher.locals.endpoint, err)) != NULL &&
              serve(&dispatcher, err);
    progress_erase(&dispatcher.progress);
    dismiss_workers(&dispatcher);
    local_workers_close(&dispatcher.locals);
    transport_close(dispatcher.transport);
    for (size_t i = 0; i < dispatcher.peers.count; i++)
        release(&dispatcher.peers.items[i]);
    array_free(&dispatcher.peers);
    arena_free(&dispatcher.arena);
    scheduler_free(&dispatcher.scheduler);
    return ok;
}
