// Messages over ZeroMQ: the coordinator's ROUTER sockets and a worker's DEALER.
#pragma once

#include "proto/wire/keys.h"
#include "proto/wire/message.h"

// The coordinator has a socket for its own workers and one for all others. A worker has only one.
enum channel { CHANNEL_LOCAL, CHANNEL_REMOTE, CHANNEL_COUNT };

// A connection. A worker that reconnects has a new one, so none has a gap in its messages.
struct address {
    enum channel channel;
    struct bytes id; // empty on a worker's side
};

struct envelope {
    struct address sender;
    struct message message;
};

enum receipt {
    RECEIVED_NOTHING,
    RECEIVED_MESSAGE,
    RECEIVED_MALFORMED, // the envelope holds only the sender
    RECEIVED_REFUSAL,   // a handshake failed for want of the right keys
};

struct transport *transport_new(void);

// Gives unsent messages `linger_ms` to leave. Takes NULL.
void transport_close(struct transport *transport, int linger_ms);

// `keys` is borrowed, and is NULL for no encryption.
bool transport_listen(struct transport *transport, enum channel channel, const char *endpoint,
                      const struct keys *keys, struct error *err);
bool transport_connect(struct transport *transport, enum channel channel, const char *endpoint,
                       const struct keys *keys, struct error *err);

bool transport_has(const struct transport *transport, enum channel channel);

// Where the remote channel listens, with the port that was chosen for "*".
const char *transport_endpoint(const struct transport *transport);

// False if the message could not be queued: the peer is gone, or reads nothing.
bool transport_send(struct transport *transport, struct address recipient,
                    const struct message *message);

// The envelope is valid until the next call. The last two receipts set `err`.
enum receipt transport_receive(struct transport *transport, int timeout_ms,
                               struct envelope *envelope, struct error *err);
