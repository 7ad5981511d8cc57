// A worker's connection to one run: credit, heartbeats, and noticing that the other side is gone.
#pragma once

#include "proto/wire/transport.h"

#include <pthread.h>
#include <stdatomic.h>

enum link_state {
    LINK_OPEN,
    LINK_STOPPED, // the run is over
    LINK_LOST,    // worth another try
    LINK_FAILED,  // refused, or unable to go on; `err` says why
};

struct link {
    struct transport *transport;
    enum channel channel;
    enum link_state state;
    struct error *err;
    unsigned credit;
    _Atomic uint64_t bytes_read, steps; // for the heartbeats

    pthread_mutex_t lock; // guards the transport and all below from the pulse
    pthread_cond_t closing_changed;
    bool closing, has_pulse;
    pthread_t pulse;
    uint64_t run, attempt, lease_ms, last_beat_us, last_heard_us;
};

// Says hello. Call link_close whatever the state.
void link_open(struct link *link, enum channel channel, const char *endpoint,
               const struct keys *keys, const struct message *hello, struct error *err);
void link_close(struct link *link);

// Does nothing unless the link is open.
void link_send(struct link *link, struct message message);

// The same for a CHUNK or a STORE, which may have to wait.
void link_send_on_credit(struct link *link, struct message message);

// Waits up to `timeout_ms` for terms, an order or an answer, which is valid until the next
// call. Other messages change the link's state or credit, and end the wait too.
bool link_receive(struct link *link, int timeout_ms, struct message *message);

// Waits for the answer to a request. False if the link closes first.
bool link_await(struct link *link, enum message_type type, struct message *answer);

// Lets the coordinator know how far the task is, and takes in what it has sent meanwhile.
void link_report(struct link *link);

// Waits, briefly, until the coordinator has taken all that was sent.
void link_say_goodbye(struct link *link);

// Leaves the run because of a fault on this machine, which must not be blamed on an input.
void link_fail(struct link *link, const struct error *why);

enum { LINK_WAIT_MS = 100 };
