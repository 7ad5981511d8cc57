// ZMTP heartbeats stay off: with a full receive queue they abort libzmq or lose messages.
#include "proto/wire/transport.h"

#include "proto/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <zmq.h>

enum { LINGER_MS = 1000, QUEUED_MESSAGES = 4 * CREDIT_WINDOW };

struct transport {
    void *context, *socket;
    bool is_router;
    zmq_msg_t sender, frame; // of the last message received
    struct arena arena;
    struct buffer outgoing;
};

static void set_option(struct transport *transport, int option, int value)
{
    zmq_setsockopt(transport->socket, option, &value, sizeof value);
}

static struct transport *transport_open(int type, const char *endpoint, struct error *err)
{
    struct transport *transport = memory_zeroed(1, sizeof *transport);
    zmq_msg_init(&transport->sender);
    zmq_msg_init(&transport->frame);
    transport->is_router = type == ZMQ_ROUTER;
    transport->context = zmq_ctx_new();
    transport->socket = transport->context ? zmq_socket(transport->context, type) : NULL;
    if (transport->socket) {
        int64_t largest = MESSAGE_MAX_SIZE;
        zmq_setsockopt(transport->socket, ZMQ_MAXMSGSIZE, &largest, sizeof largest);
        set_option(transport, ZMQ_LINGER, LINGER_MS);
        set_option(transport, ZMQ_RCVHWM, QUEUED_MESSAGES);
        // Or a message to a peer that is gone would be dropped in silence.
        if (transport->is_router)
            set_option(transport, ZMQ_ROUTER_MANDATORY, 1);
        if ((transport->is_router ? zmq_bind : zmq_connect)(transport->socket, endpoint) == 0)
            return transport;
    }
    fail_with(err, "cannot %s: %s", transport->is_router ? "listen" : "connect",
              zmq_strerror(zmq_errno()));
    transport_close(transport);
    return NULL;
}

struct transport *transport_listen(const char *endpoint, struct error *err)
{
    return transport_open(ZMQ_ROUTER, endpoint, err);
}

struct transport *transport_connect(const char *endpoint, struct error *err)
{
    return transport_open(ZMQ_DEALER, endpoint, err);
}

void transport_close(struct transport *transport)
{
    if (!transport)
        return;
    zmq_msg_close(&transport->sender);
    zmq_msg_close(&transport->frame);
    if (transport->socket)
        zmq_close(transport->socket);
    while (transport->context && zmq_ctx_term(transport->context) != 0 && errno == EINTR)
        continue;
    arena_free(&transport->arena);
    buffer_free(&transport->outgoing);
    free(transport);
}

static bool send_frame(struct transport *transport, struct bytes frame, int flags)
{
    while (zmq_send(transport->socket, frame.data, frame.size, flags | ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool transport_send(struct transport *transport, struct bytes recipient,
                    const struct message *message)
{
    transport->outgoing.size = 0;
    message_encode(message, &transport->outgoing);
    // The receiver would drop the connection without telling us.
    if (transport->outgoing.size > MESSAGE_MAX_SIZE)
        return false;
    return (!transport->is_router || send_frame(transport, recipient, ZMQ_SNDMORE)) &&
           send_frame(transport, buffer_bytes(&transport->outgoing), 0);
}

static bool receive_frame(struct transport *transport, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, transport->socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

static struct bytes frame_bytes(zmq_msg_t *frame)
{
    return (struct bytes){zmq_msg_data(frame), zmq_msg_size(frame)};
}

enum receipt transport_receive(struct transport *transport, int timeout_ms,
                               struct envelope *envelope, struct error *err)
{
    zmq_pollitem_t item = {.socket = transport->socket, .events = ZMQ_POLLIN};
    if (zmq_poll(&item, 1, timeout_ms) <= 0 ||
        (transport->is_router && !receive_frame(transport, &transport->sender)) ||
        !receive_frame(transport, &transport->frame))
        return RECEIVED_NOTHING;
    *envelope = (struct envelope){.sender = frame_bytes(&transport->sender)};
    while (zmq_msg_more(&transport->frame) && receive_frame(transport, &transport->frame))
        fail_with(err, "a message has more than one frame");
    arena_free(&transport->arena);
    return message_decode(frame_bytes(&transport->frame), &transport->arena, &envelope->message,
                          err)
               ? RECEIVED_MESSAGE
               : RECEIVED_MALFORMED;
}
