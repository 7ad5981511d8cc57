// Messages over ZeroMQ: the coordinator's ROUTER socket and a worker's DEALER.
#pragma once

#include "proto/wire/message.h"

struct envelope {
    struct bytes sender; // on the coordinator's side: whom to answer
    struct message message;
};

enum receipt { RECEIVED_NOTHING, RECEIVED_MESSAGE, RECEIVED_MALFORMED };

// Both give NULL, with `err` set, on failure.
struct transport *transport_listen(const char *endpoint, struct error *err);
struct transport *transport_connect(const char *endpoint, struct error *err);

// Gives unsent messages a moment to leave. Takes NULL.
void transport_close(struct transport *transport);

// `recipient` is empty on a worker's side. False if the message could not be queued.
bool transport_send(struct transport *transport, struct bytes recipient,
                    const struct message *message);

// The envelope is valid until the next call. For a malformed message it holds only the sender.
enum receipt transport_receive(struct transport *transport, int timeout_ms,
                               struct envelope *envelope, struct error *err);
