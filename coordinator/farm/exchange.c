// What the coordinator does about each message. Whatever is wrong with one costs only its sender.
#include "coordinator/farm/dispatcher.h"

#include "coordinator/farm/offer.h"
#include "proto/base/compression.h"
#include "proto/base/number.h"
#include "proto/wire/result.h"
#include "proto/wire/version.h"

#define RESULT_MAX_SIZE (4 * GIB)

enum { MAX_REFUSALS_SHOWN = 10 };

static void note_refusal(struct dispatcher *dispatcher, const char *why)
{
    if (++dispatcher->request->log->refusals <= MAX_REFUSALS_SHOWN)
        dispatcher_say(dispatcher, "refused a worker: %s", why);
}

static void reply(struct dispatcher *dispatcher, struct address address, struct message message)
{
    message.run = dispatcher->run;
    transport_send(dispatcher->transport, address, &message);
}

static void refuse(struct dispatcher *dispatcher, struct address address, const struct error *why)
{
    struct peer *peer = peer_find(dispatcher, address);
    note_refusal(dispatcher, why->what);
    reply(dispatcher, address,
          (struct message){.type = MESSAGE_REFUSAL, .text = bytes_of(why->what)});
    if (peer && address.channel == CHANNEL_LOCAL)
        local_workers_kill(&dispatcher->locals, peer_name(dispatcher, peer));
    else if (peer)
        peer_lose(dispatcher, peer, BLAME_REMOTE, "it broke the protocol");
}

static uint32_t site_of(struct dispatcher *dispatcher, const struct message *hello)
{
    for (uint32_t i = 0; i < dispatcher->sites.count; i++)
        if (strcmp(dispatcher->sites.items[i].offer, hello->offer.data) == 0)
            return i;
    const char *offer = arena_copy(&dispatcher->arena, hello->offer).data;
    if (dispatcher->errand == ERRAND_READ) {
        struct error late = {0};
        fail_with(&late, "left out: offered after the reading began; raise --min-workers");
        table_set_add_problem(dispatcher->request->merged, offer, SEVERITY_DAMAGED, &late);
    } else if (dispatcher->errand != ERRAND_LIST) {
        dispatcher_say(dispatcher, "%s: left out: offered after the reading ended", offer);
    }
    array_push(&dispatcher->sites, (struct site){.offer = offer});
    return (uint32_t)dispatcher->sites.count - 1;
}

static bool is_alive(const struct local_workers *locals, struct bytes name)
{
    for (size_t i = 0; i < locals->alive.count; i++)
        if (bytes_equal(bytes_of(locals->alive.items[i].name), name))
            return true;
    return false;
}

static void welcome(struct dispatcher *dispatcher, struct address address,
                    const struct message *hello, struct error *err)
{
    if (!bytes_equal(hello->version, bytes_of(reader_version)))
        fail_with(err, "the worker is optmill %.80s, and the coordinator is optmill %s",
                  hello->version.data, reader_version);
    else if (dispatcher->remote_workers >= MAX_REMOTE_WORKERS)
        fail_with(err, "the run has its limit of %d workers", MAX_REMOTE_WORKERS);
    bool local = address.channel == CHANNEL_LOCAL;
    if (error_is_set(err) || (local && !is_alive(&dispatcher->locals, hello->name)))
        return;
    if (local)
        dispatcher->failed_starts = 0;
    else
        slurm_note_arrival(&dispatcher->slurm, hello->name);
    struct peer *peer = peer_add(dispatcher, address, hello->name, site_of(dispatcher, hello));
    peer_send(dispatcher, peer,
              (struct message){.type = MESSAGE_WELCOME,
                               .lease_ms = dispatcher->farm->lease_ms,
                               .path = bytes_of(dispatcher->folder),
                               .cache = bytes_of(dispatcher->cache_addresses[address.channel]),
                               .cache_size = dispatcher->farm->cache_size});
    peer_assign(dispatcher, peer);
}

static bool add_chunk(struct dispatcher *dispatcher, struct peer *peer, struct bytes chunk,
                      struct error *err)
{
    size_t before = peer->result.size;
    // More will follow a full chunk, and growing step by step would copy it all again.
    if (!before && chunk.size == CHUNK_SIZE)
        buffer_reserve(&peer->result, (size_t)12 * CHUNK_SIZE);
    if (peer->address.channel == CHANNEL_LOCAL)
        buffer_add(&peer->result, chunk);
    else if (decompress(COMPRESSION_ZSTD, chunk, CHUNK_SIZE, &peer->result, err) &&
             peer->result.size > RESULT_MAX_SIZE)
        fail_with(err, "a result is larger than the limit of 4 GiB");
    dispatcher->bytes_held += peer->result.size - before;
    peer->last_step_us = dispatcher->now_us;
    return !error_is_set(err);
}

static void complete_listing(struct dispatcher *dispatcher, struct peer *peer, struct error *err)
{
    struct site *site = &dispatcher->sites.items[peer->site];
    if (!offer_is_well_formed(buffer_bytes(&peer->result), err))
        return;
    site->listing = peer_release(dispatcher, peer);
    site->is_listed = true;
}

static void complete_task(struct dispatcher *dispatcher, struct peer *peer,
                          const struct telemetry *telemetry, struct error *err)
{
    struct scheduler *scheduler = &dispatcher->scheduler;
    struct task task = scheduler->tasks.items[peer->task];
    if (peer->address.channel == CHANNEL_REMOTE &&
        !result_is_well_formed(buffer_bytes(&peer->result), task.count, err))
        return;
    struct buffer result = peer_release(dispatcher, peer);
    bool counts = scheduler_complete(scheduler, peer->task, dispatcher->now_us - peer->start_us);
    if (counts) {
        run_log_add_task(dispatcher->request->log, peer->logged, scheduler->inputs + task.first,
                         task.count, peer->start_wall_us, telemetry);
        dispatcher->bytes_done += task.bytes;
    }
    // The merger may make us wait, and the worker need not.
    peer_assign(dispatcher, peer);
    if (counts)
        merger_add(dispatcher->merger, task.first, task.count, result);
    else
        buffer_free(&result);
}

static void discard_result(struct dispatcher *dispatcher, struct peer *peer)
{
    work_folder_remove_file(dispatcher->request->work, peer->attempt);
    struct buffer result = peer_release(dispatcher, peer);
    buffer_free(&result);
    peer_assign(dispatcher, peer);
}

static void complete(struct dispatcher *dispatcher, struct peer *peer, const struct message *done,
                     struct error *err)
{
    if (!add_chunk(dispatcher, peer, done->content, err))
        return;
    if (peer->result.size != done->telemetry.result_bytes)
        fail_with(err, "a result has another size than it says");
    else if (peer->errand == ERRAND_LIST)
        complete_listing(dispatcher, peer, err);
    else if (peer->errand == ERRAND_READ)
        complete_task(dispatcher, peer, &done->telemetry, err);
    else if (peer->errand == ERRAND_REDUCE)
        reduce_complete(dispatcher, peer, &done->telemetry, err);
    else
        discard_result(dispatcher, peer);
}

static void send_file(struct dispatcher *dispatcher, struct peer *peer, const struct message *fetch,
                      struct error *err)
{
    const struct task *task =
        peer->errand == ERRAND_READ ? &dispatcher->scheduler.tasks.items[peer->task] : NULL;
    if (peer->errand == ERRAND_OUTDONE)
        peer_send(
            dispatcher, peer,
            (struct message){.type = fetch->type == MESSAGE_CHECK ? MESSAGE_DIGEST : MESSAGE_DATA,
                             .text = BYTES("another worker has done the task")});
    else if (peer->errand == ERRAND_REDUCE)
        reduce_answer_fetch(dispatcher, peer, fetch, err);
    else if (!task || dispatcher->scheduler.inputs[task->first].site)
        fail_with(err, "a worker asks for a file of its own offer");
    else
        peer_send(dispatcher, peer,
                  file_service_answer(&dispatcher->files, fetch,
                                      dispatcher->scheduler.inputs + task->first, task->count));
}

static void note_progress(struct dispatcher *dispatcher, struct peer *peer,
                          const struct message *heartbeat)
{
    if (heartbeat->steps == peer->steps)
        return;
    peer->steps = heartbeat->steps;
    peer->last_step_us = dispatcher->now_us;
    if (peer->errand == ERRAND_LIST || peer->errand == ERRAND_OUTDONE)
        return;
    scheduler_note_advance(&dispatcher->scheduler, peer->task, dispatcher->now_us);
    peer->bytes_read =
        number_min(heartbeat->bytes_read, dispatcher->scheduler.tasks.items[peer->task].bytes);
}

static void handle_attempt(struct dispatcher *dispatcher, struct peer *peer,
                           const struct message *message, struct error *err)
{
    if (!peer->attempt || message->run != dispatcher->run || message->attempt != peer->attempt)
        return;
    if (message->type == MESSAGE_HEARTBEAT) {
        note_progress(dispatcher, peer, message);
    } else if (message->type == MESSAGE_FETCH || message->type == MESSAGE_CHECK) {
        send_file(dispatcher, peer, message, err);
    } else if (message->type == MESSAGE_DONE) {
        complete(dispatcher, peer, message, err);
    } else if (++peer->owed_credits > CREDIT_WINDOW) {
        fail_with(err, "a chunk came without credit");
    } else {
        if (message->type == MESSAGE_CHUNK)
            add_chunk(dispatcher, peer, message->content, err);
        else if (peer->errand == ERRAND_REDUCE)
            reduce_store(dispatcher, peer, message->content, err);
        if (!error_is_set(err))
            peer_pay_credits(dispatcher, peer);
    }
}

static void handle(struct dispatcher *dispatcher, struct peer *peer, const struct message *message,
                   struct error *err)
{
    peer->last_heard_us = dispatcher->now_us;
    switch (message->type) {
    case MESSAGE_HEARTBEAT:
    case MESSAGE_FETCH:
    case MESSAGE_CHECK:
    case MESSAGE_CHUNK:
    case MESSAGE_STORE:
    case MESSAGE_DONE:
        handle_attempt(dispatcher, peer, message, err);
        break;
    case MESSAGE_WARNING:
        if (!dispatcher->has_warned_of_cache)
            dispatcher_say(dispatcher, "warning: cache %s; inputs are read instead",
                           message->text.data);
        dispatcher->has_warned_of_cache = true;
        break;
    case MESSAGE_GOODBYE:
        reply(dispatcher, peer->address, (struct message){.type = MESSAGE_STOP});
        peer_lose(dispatcher, peer, BLAME_NONE, "it left");
        break;
    default:
        fail_with(err, "a message of type %d is not for now, or not for a coordinator",
                  message->type);
    }
}

bool exchange_once(struct dispatcher *dispatcher, int timeout_ms)
{
    struct envelope envelope;
    struct error err = {0};
    enum receipt receipt = transport_receive(dispatcher->transport, timeout_ms, &envelope, &err);
    if (receipt == RECEIVED_REFUSAL)
        note_refusal(dispatcher, err.what);
    if (receipt == RECEIVED_NOTHING || receipt == RECEIVED_REFUSAL)
        return false;
    struct peer *peer = peer_find(dispatcher, envelope.sender);
    if (receipt == RECEIVED_MESSAGE && peer)
        handle(dispatcher, peer, &envelope.message, &err);
    else if (receipt == RECEIVED_MESSAGE && envelope.message.type == MESSAGE_HELLO)
        welcome(dispatcher, envelope.sender, &envelope.message, &err);
    else if (receipt == RECEIVED_MESSAGE)
        reply(dispatcher, envelope.sender, (struct message){.type = MESSAGE_STRANGER});
    if (error_is_set(&err))
        refuse(dispatcher, envelope.sender, &err);
    return true;
}
