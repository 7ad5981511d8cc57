// What each worker holds, and what follows when one is lost.
#include "coordinator/farm/dispatcher.h"

#include "coordinator/farm/offer.h"
#include "proto/base/clock.h"
#include "proto/base/number.h"

// A worker whose heartbeats go on but who gets no further keeps its task for this many leases.
enum { LEASES_WHILE_STUCK = 20 };

static struct bytes key_of(struct dispatcher *dispatcher, struct address address)
{
    dispatcher->scratch.size = 0;
    buffer_add_byte(&dispatcher->scratch, (uint8_t)address.channel);
    buffer_add(&dispatcher->scratch, address.id);
    return buffer_bytes(&dispatcher->scratch);
}

struct peer *peer_find(struct dispatcher *dispatcher, struct address address)
{
    uint32_t id;
    return interner_find(&dispatcher->addresses, key_of(dispatcher, address), &id) &&
                   !dispatcher->peers.items[id].gone
               ? &dispatcher->peers.items[id]
               : NULL;
}

struct peer *peer_add(struct dispatcher *dispatcher, struct address address, struct bytes name,
                      uint32_t site)
{
    uint32_t id = interner_add(&dispatcher->addresses, key_of(dispatcher, address));
    if (id == dispatcher->peers.count)
        array_push(&dispatcher->peers, (struct peer){0});
    dispatcher->peers.items[id] = (struct peer){
        .address = {address.channel, bytes_after(interner_get(&dispatcher->addresses, id), 1)},
        .logged = run_log_add_worker(dispatcher->request->log, name),
        .site = site,
        .last_heard_us = dispatcher->now_us,
    };
    dispatcher->remote_workers += address.channel == CHANNEL_REMOTE;
    dispatcher->sites.items[site].workers++;
    return &dispatcher->peers.items[id];
}

const char *peer_name(const struct dispatcher *dispatcher, const struct peer *peer)
{
    return dispatcher->request->log->workers.items[peer->logged].name;
}

void peer_send(struct dispatcher *dispatcher, struct peer *peer, struct message message)
{
    message.run = dispatcher->run;
    message.attempt = peer->attempt;
    if (peer->gone || transport_send(dispatcher->transport, peer->address, &message))
        return;
    // A local worker is lost when it is reaped, which tells how it ended.
    if (peer->address.channel == CHANNEL_LOCAL)
        local_workers_kill(&dispatcher->locals, peer_name(dispatcher, peer));
    else
        peer_lose(dispatcher, peer, BLAME_REMOTE, "its connection closed");
}

static void begin_attempt(struct dispatcher *dispatcher, struct peer *peer, struct message order)
{
    peer->attempt = ++dispatcher->attempts;
    peer->errand = dispatcher->errand;
    peer->start_us = peer->last_step_us = dispatcher->now_us;
    peer->start_wall_us = clock_steady_us();
    peer_send(dispatcher, peer, order);
}

static void ask_for_listing(struct dispatcher *dispatcher, struct peer *peer)
{
    struct site *site = &dispatcher->sites.items[peer->site];
    if (!peer->site || site->is_listed || site->is_being_listed || site->blame >= BLAME_LIMIT)
        return;
    site->is_being_listed = true;
    struct buffer request = {0};
    offer_encode_request(dispatcher->request->search, &request);
    begin_attempt(dispatcher, peer,
                  (struct message){.type = MESSAGE_LIST, .content = buffer_bytes(&request)});
    buffer_free(&request);
}

static void order_reading(struct dispatcher *dispatcher, struct peer *peer)
{
    const struct task *task = &dispatcher->scheduler.tasks.items[peer->task];
    const struct input *inputs = dispatcher->scheduler.inputs + task->first;
    const struct file_marks *marks = dispatcher->request->found->marks.items + task->first;
    struct buffer stamps = {0};
    for (size_t i = 0; i < task->count; i++)
        buffer_add_little_endian(&stamps, marks[i].stamp, sizeof marks[i].stamp);
    begin_attempt(dispatcher, peer,
                  (struct message){.type = MESSAGE_TASK,
                                   .offered = inputs->site != 0,
                                   .inputs = inputs,
                                   .input_count = task->count,
                                   .content = buffer_bytes(&stamps)});
    buffer_free(&stamps);
}

static void order_reducing(struct dispatcher *dispatcher, struct peer *peer)
{
    const struct reduce_order *order = &dispatcher->stage.orders[peer->task];
    struct buffer content = {0};
    buffer_add_sized(&content, buffer_bytes(&order->terms));
    parcels_encode(&order->inputs, &content);
    begin_attempt(dispatcher, peer,
                  (struct message){.type = MESSAGE_REDUCE,
                                   .text = bytes_of(dispatcher->stage.reducer),
                                   .content = buffer_bytes(&content)});
    buffer_free(&content);
}

void peer_assign(struct dispatcher *dispatcher, struct peer *peer)
{
    struct scheduler *scheduler = &dispatcher->scheduler;
    const char *work_folder = dispatcher->request->work->path;
    uint32_t spilling = dispatcher->request->merged->spilling;
    if (!peer->attempt && work_folder && (!peer->knows_work_folder || peer->spilling != spilling)) {
        peer->knows_work_folder = true;
        peer->spilling = spilling;
        peer_send(dispatcher, peer,
                  (struct message){
                      .type = MESSAGE_SPILL, .path = bytes_of(work_folder), .tables = spilling});
    }
    if (peer->gone || peer->attempt)
        return;
    if (dispatcher->errand == ERRAND_LIST) {
        ask_for_listing(dispatcher, peer);
    } else if (scheduler_take(scheduler, peer->site, dispatcher->now_us, &peer->task)) {
        dispatcher->request->log->reissues += scheduler->tasks.items[peer->task].attempts > 1;
        (dispatcher->errand == ERRAND_READ ? order_reading : order_reducing)(dispatcher, peer);
    }
}

struct buffer peer_release(struct dispatcher *dispatcher, struct peer *peer)
{
    struct buffer result = peer->result;
    dispatcher->bytes_held -= result.size;
    peer->result = (struct buffer){0};
    peer->attempt = peer->bytes_read = peer->owed_credits = 0;
    return result;
}

void peer_fail_task(struct dispatcher *dispatcher, struct peer *peer, enum blame blame,
                    const char *how)
{
    work_folder_remove_file(dispatcher->request->work, peer->attempt);
    if (peer->errand == ERRAND_OUTDONE)
        return;
    enum failure_outcome outcome = scheduler_fail(&dispatcher->scheduler, peer->task, blame);
    dispatcher->request->log->retries += outcome == FAILURE_RETRIED;
    if (outcome != FAILURE_FINAL)
        return;
    const struct task *task = &dispatcher->scheduler.tasks.items[peer->task];
    // A report without one of its partitions would be wrong about all the others.
    if (peer->errand == ERRAND_REDUCE) {
        fail_with(dispatcher->stage.err, "the task \"%s\" failed %u times: %s",
                  dispatcher->stage.reducer, task->failures, how);
        return;
    }
    struct error err = {0};
    fail_with(&err, "reading it ended a worker %u times (%s)", task->failures, how);
    merger_give_up(dispatcher->merger, task->first, &err);
    dispatcher->bytes_done += task->bytes;
}

void peer_lose(struct dispatcher *dispatcher, struct peer *peer, enum blame blame, const char *how)
{
    if (peer->gone)
        return;
    struct site *site = &dispatcher->sites.items[peer->site];
    peer->gone = true;
    site->workers--;
    dispatcher->remote_workers -= peer->address.channel == CHANNEL_REMOTE;
    if (blame == BLAME_REMOTE)
        dispatcher_say(dispatcher, "lost the worker %s: %s", peer_name(dispatcher, peer), how);
    if (peer->attempt && peer->errand == ERRAND_LIST) {
        site->is_being_listed = false;
        site->blame += blame;
    } else if (peer->attempt) {
        peer_fail_task(dispatcher, peer, blame, how);
    }
    struct buffer result = peer_release(dispatcher, peer);
    buffer_free(&result);
}

static bool holds_the_most(const struct dispatcher *dispatcher, const struct peer *peer)
{
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        if (dispatcher->peers.items[i].result.size > peer->result.size)
            return false;
    return true;
}

// Once unfinished results take too much memory, only the largest gets credit.
void peer_pay_credits(struct dispatcher *dispatcher, struct peer *peer)
{
    while (peer->owed_credits && (dispatcher->bytes_held <= 2 * dispatcher_room(dispatcher) ||
                                  holds_the_most(dispatcher, peer))) {
        peer->owed_credits--;
        peer_send(dispatcher, peer, (struct message){.type = MESSAGE_CREDIT});
    }
}

static void check_lease(struct dispatcher *dispatcher, struct peer *peer)
{
    uint64_t lease_us = dispatcher->farm->lease_ms * 1000;
    if (dispatcher->now_us - peer->last_heard_us > lease_us)
        peer_lose(dispatcher, peer, BLAME_REMOTE, "its lease ran out");
    else if (peer->attempt &&
             dispatcher->now_us - peer->last_step_us > LEASES_WHILE_STUCK * lease_us)
        peer_lose(dispatcher, peer, BLAME_REMOTE, "it got no further");
}

void peers_tend(struct dispatcher *dispatcher)
{
    // A heartbeat that cannot be sent is also how a closed connection comes to light.
    bool beat = dispatcher->now_us - dispatcher->last_beat_us >=
                heartbeat_interval_us(dispatcher->farm->lease_ms);
    if (beat)
        dispatcher->last_beat_us = dispatcher->now_us;
    for (size_t i = 0; i < dispatcher->peers.count; i++) {
        struct peer *peer = &dispatcher->peers.items[i];
        if (beat && peer->address.channel == CHANNEL_REMOTE) {
            check_lease(dispatcher, peer);
            peer_send(dispatcher, peer, (struct message){.type = MESSAGE_HEARTBEAT});
        }
        peer_pay_credits(dispatcher, peer);
        peer_assign(dispatcher, peer);
    }
}
