#include "worker/link.h"

#include "proto/base/clock.h"
#include "proto/base/number.h"

#include <time.h>

enum {
    FIRST_LEASE_MS = 10 * 1000, // until the coordinator names its own
    SHORTEST_LEASE_MS = 100,
    LONGEST_LEASE_MS = 24 * 60 * 60 * 1000,
    GOODBYE_US = 5 * 1000 * 1000,
};

static bool send_locked(struct link *link, struct message message)
{
    message.run = link->run;
    message.attempt = link->attempt;
    return transport_send(link->transport, (struct address){.channel = link->channel}, &message);
}

static void beat(struct link *link)
{
    link->last_beat_us = clock_steady_us();
    send_locked(link, (struct message){.type = MESSAGE_HEARTBEAT,
                                       .bytes_read = link->bytes_read,
                                       .steps = link->steps});
}

static void beat_if_due(struct link *link)
{
    if (clock_steady_us() - link->last_beat_us >= heartbeat_interval_us(link->lease_ms))
        beat(link);
}

// A reader may go for long without a word, so heartbeats have a thread of their own.
static void *keep_beating(void *context)
{
    struct link *link = context;
    pthread_mutex_lock(&link->lock);
    while (!link->closing) {
        beat_if_due(link);
        clock_wait(&link->closing_changed, &link->lock, heartbeat_interval_us(link->lease_ms) / 4);
    }
    pthread_mutex_unlock(&link->lock);
    return NULL;
}

void link_open(struct link *link, enum channel channel, const char *endpoint,
               const struct keys *keys, const struct message *hello, struct error *err)
{
    *link = (struct link){
        .transport = transport_new(), .channel = channel, .err = err, .lease_ms = FIRST_LEASE_MS};
    link->last_beat_us = link->last_heard_us = clock_steady_us();
    pthread_mutex_init(&link->lock, NULL);
    pthread_cond_init(&link->closing_changed, NULL);
    if (!transport_connect(link->transport, channel, endpoint, keys, err))
        link->state = LINK_FAILED;
    link_send(link, *hello);
    link->has_pulse = link->state == LINK_OPEN && channel == CHANNEL_REMOTE &&
                      pthread_create(&link->pulse, NULL, keep_beating, link) == 0;
}

void link_close(struct link *link)
{
    pthread_mutex_lock(&link->lock);
    link->closing = true;
    pthread_cond_signal(&link->closing_changed);
    pthread_mutex_unlock(&link->lock);
    if (link->has_pulse)
        pthread_join(link->pulse, NULL);
    transport_close(link->transport, 0);
    pthread_cond_destroy(&link->closing_changed);
    pthread_mutex_destroy(&link->lock);
}

void link_send(struct link *link, struct message message)
{
    pthread_mutex_lock(&link->lock);
    if (link->state == LINK_OPEN && !send_locked(link, message))
        link->state = LINK_LOST;
    pthread_mutex_unlock(&link->lock);
}

// Returns whether the message is for the caller.
static bool take_in(struct link *link, const struct message *message)
{
    bool current = link->run && message->run == link->run;
    switch (message->type) {
    case MESSAGE_REFUSAL:
        fail_with(link->err, "refused: %s", message->text.data);
        link->state = LINK_FAILED;
        return false;
    case MESSAGE_STRANGER:
    case MESSAGE_STOP:
        link->state = message->type == MESSAGE_STOP ? LINK_STOPPED : LINK_LOST;
        return false;
    case MESSAGE_WELCOME:
        if (link->run)
            return false;
        link->run = message->run;
        link->lease_ms =
            number_min(number_max(message->lease_ms, SHORTEST_LEASE_MS), LONGEST_LEASE_MS);
        return true;
    case MESSAGE_SPILL:
        return current;
    case MESSAGE_LIST:
    case MESSAGE_REDUCE:
    case MESSAGE_TASK:
        link->attempt = message->attempt;
        link->credit = CREDIT_WINDOW;
        link->bytes_read = 0;
        return current;
    case MESSAGE_CREDIT:
        link->credit += current && message->attempt == link->attempt;
        return false;
    default:
        return (message->type == MESSAGE_DATA || message->type == MESSAGE_DIGEST) && current &&
               message->attempt == link->attempt;
    }
}

static enum receipt receive(struct link *link, int timeout_ms, struct message *message,
                            bool *for_caller)
{
    *for_caller = false;
    if (link->state != LINK_OPEN)
        return RECEIVED_NOTHING;
    bool remote = link->channel == CHANNEL_REMOTE;
    struct envelope envelope;
    struct error fault = {0};
    pthread_mutex_lock(&link->lock);
    if (remote)
        beat_if_due(link);
    enum receipt receipt = transport_receive(link->transport, timeout_ms, &envelope, &fault);
    if (receipt == RECEIVED_MESSAGE) {
        link->last_heard_us = clock_steady_us();
        *message = envelope.message;
        *for_caller = take_in(link, message);
    } else if (receipt != RECEIVED_NOTHING) {
        fail_with(link->err, "%s: %s",
                  receipt == RECEIVED_REFUSAL ? "refused" : "cannot understand the coordinator",
                  fault.what);
        link->state = LINK_FAILED;
    } else if (remote && clock_steady_us() - link->last_heard_us > link->lease_ms * 1000) {
        link->state = LINK_LOST;
    }
    pthread_mutex_unlock(&link->lock);
    return receipt;
}

bool link_receive(struct link *link, int timeout_ms, struct message *message)
{
    bool for_caller;
    // To wait for the coordinator is not to be stuck.
    link->steps++;
    receive(link, timeout_ms, message, &for_caller);
    return for_caller;
}

bool link_await(struct link *link, enum message_type type, struct message *answer)
{
    while (link->state == LINK_OPEN)
        if (link_receive(link, LINK_WAIT_MS, answer) && answer->type == type)
            return true;
    return false;
}

void link_send_on_credit(struct link *link, struct message message)
{
    for (struct message ignored; !link->credit && link->state == LINK_OPEN;)
        link_receive(link, LINK_WAIT_MS, &ignored);
    link_send(link, message);
    link->credit--;
}

void link_report(struct link *link)
{
    struct message message;
    bool for_caller;
    if (link->channel == CHANNEL_LOCAL)
        beat(link);
    else
        while (receive(link, 0, &message, &for_caller) == RECEIVED_MESSAGE)
            continue;
}

void link_say_goodbye(struct link *link)
{
    link_send(link, (struct message){.type = MESSAGE_GOODBYE});
    // One that has not been welcomed may have nobody to wait for.
    uint64_t deadline = clock_steady_us() + (link->run ? GOODBYE_US : 0);
    for (struct message ignored; link->state == LINK_OPEN && clock_steady_us() < deadline;)
        link_receive(link, LINK_WAIT_MS, &ignored);
}

void link_fail(struct link *link, const struct error *why)
{
    fail_with(link->err, "%s", why->what);
    link_say_goodbye(link);
    link->state = LINK_FAILED;
}
