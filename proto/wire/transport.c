// ZMTP heartbeats stay off: with a full receive queue they abort libzmq or lose messages.
#include "proto/wire/transport.h"

#include "proto/wire/endpoint.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zmq.h>

enum {
    QUEUED_INCOMING = 4 * CREDIT_WINDOW,
    QUEUED_OUTGOING = 16 * CREDIT_WINDOW,
    WAITING_CONNECTIONS = 4096,
    // A coordinator that cannot decrypt a greeting just hangs up, as a faulty network might once.
    MAX_DROPPED_HANDSHAKES = 5,
    // Refuses everyone if the key check should be missing. Declared only among libzmq's drafts.
    OPTION_ENFORCE_DOMAIN = 93,
};

#define HANDSHAKE_EVENTS \
    (ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | \
     ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)

enum { ROOM_FOR_FIELDS = 256 };

struct transport {
    void *context, *sockets[CHANNEL_COUNT];
    void *guard; // checks keys for a coordinator, and watches handshakes for a worker
    const struct keys *keys;
    bool is_router;
    unsigned turn, dropped_handshakes;
    char endpoint[256];
    zmq_msg_t sender, frame; // of the last message received
    struct arena arena;
    struct buffer outgoing;
};

// These stand in for libzmq's Kerberos and multicast libraries (deploy/libraries.mk). It starts one
// with each context, but only our own options and endpoints could make it use any.
bool pgm_init(void *error);
bool pgm_shutdown(void);
void transport_left_out(void) __attribute__((used));

void transport_left_out(void)
{
    abort();
}

bool pgm_init(void *error)
{
    (void)error;
    return true;
}

bool pgm_shutdown(void)
{
    return true;
}

struct transport *transport_new(void)
{
    struct transport *transport = memory_zeroed(1, sizeof *transport);
    zmq_msg_init(&transport->sender);
    zmq_msg_init(&transport->frame);
    transport->context = zmq_ctx_new();
    return transport;
}

static void set_option(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

static bool set_text(void *socket, int option, const char *text)
{
    return zmq_setsockopt(socket, option, text, strlen(text)) == 0;
}

static void close_socket(void *socket, int linger_ms)
{
    if (!socket)
        return;
    set_option(socket, ZMQ_LINGER, linger_ms);
    zmq_close(socket);
}

static void *terminate(void *context)
{
    while (zmq_ctx_term(context) != 0 && errno == EINTR)
        continue;
    return NULL;
}

// libzmq 4.3.4 has been seen to wait here for ever, long after its last peer had gone. A finished
// run must not be lost to that.
static void end_context(void *context, int linger_ms)
{
    enum { SPARE_SECONDS = 5 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += linger_ms / 1000 + SPARE_SECONDS;
    pthread_t thread;
    if (pthread_create(&thread, NULL, terminate, context) != 0)
        terminate(context);
    else if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        pthread_detach(thread);
}

void transport_close(struct transport *transport, int linger_ms)
{
    if (!transport)
        return;
    zmq_msg_close(&transport->sender);
    zmq_msg_close(&transport->frame);
    // An event for a watcher that is gone would block libzmq's thread.
    if (transport->guard && !transport->is_router)
        zmq_socket_monitor(transport->sockets[CHANNEL_REMOTE], NULL, 0);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        close_socket(transport->sockets[i], linger_ms);
    close_socket(transport->guard, 0);
    if (transport->context)
        end_context(transport->context, linger_ms);
    if (bytes_starts_with(bytes_of(transport->endpoint), BYTES("ipc://")))
        unlink(transport->endpoint + strlen("ipc://"));
    arena_free(&transport->arena);
    buffer_free(&transport->outgoing);
    free(transport);
}

static bool guard_router(struct transport *transport, void *socket, const struct keys *keys)
{
    if (!keys)
        return true;
    set_option(socket, ZMQ_CURVE_SERVER, 1);
    set_option(socket, OPTION_ENFORCE_DOMAIN, 1);
    return (transport->guard = zmq_socket(transport->context, ZMQ_REP)) &&
           zmq_bind(transport->guard, "inproc://zeromq.zap.01") == 0 &&
           set_text(socket, ZMQ_ZAP_DOMAIN, "optmill") &&
           set_text(socket, ZMQ_CURVE_SECRETKEY, keys->secret.text);
}

static bool guard_dealer(struct transport *transport, void *socket, const struct keys *keys)
{
    if (keys) {
        struct key public = key_public(&keys->secret);
        if (!set_text(socket, ZMQ_CURVE_SERVERKEY, keys->peers.items[0].text) ||
            !set_text(socket, ZMQ_CURVE_PUBLICKEY, public.text) ||
            !set_text(socket, ZMQ_CURVE_SECRETKEY, keys->secret.text))
            return false;
    }
    return zmq_socket_monitor(socket, "inproc://handshakes", HANDSHAKE_EVENTS) == 0 &&
           (transport->guard = zmq_socket(transport->context, ZMQ_PAIR)) &&
           zmq_connect(transport->guard, "inproc://handshakes") == 0;
}

static bool attach(struct transport *transport, enum channel channel, const char *endpoint,
                   const struct keys *keys)
{
    bool router = transport->is_router;
    void *socket = zmq_socket(transport->context, router ? ZMQ_ROUTER : ZMQ_DEALER);
    if (!socket)
        return false;
    transport->sockets[channel] = socket;
    int64_t largest = MESSAGE_MAX_SIZE;
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &largest, sizeof largest);
    set_option(socket, ZMQ_RCVHWM, QUEUED_INCOMING);
    set_option(socket, ZMQ_IPV6, strchr(endpoint, '[') != NULL);
    if (router) {
        // Or a message to a peer that is gone would be dropped in silence.
        set_option(socket, ZMQ_ROUTER_MANDATORY, 1);
        set_option(socket, ZMQ_SNDHWM, QUEUED_OUTGOING);
        set_option(socket, ZMQ_BACKLOG, WAITING_CONNECTIONS);
    }
    if (channel == CHANNEL_REMOTE) {
        transport->keys = keys;
        if (!(router ? guard_router : guard_dealer)(transport, socket, keys))
            return false;
    } else {
        // A local worker may be ready a moment before its coordinator listens.
        set_option(socket, ZMQ_RECONNECT_IVL, 1);
    }
    return (router ? zmq_bind : zmq_connect)(socket, endpoint) == 0;
}

static bool open_channel(struct transport *transport, enum channel channel, const char *text,
                         const struct keys *keys, struct error *err)
{
    struct endpoint endpoint;
    struct stat status;
    if (!endpoint_parse(&endpoint, text, keys != NULL, err))
        return false;
    // Binding replaces whatever is there.
    if (transport->is_router && endpoint.path && lstat(endpoint.path, &status) == 0 &&
        !S_ISSOCK(status.st_mode))
        return fail_with(err, "cannot listen on %s: a file of that name exists", text);
    const char *numeric = endpoint.path ? text
                                        : arena_printf(&transport->arena, "tcp://%.*s:%s",
                                                       BYTES_FORMAT(endpoint.host), endpoint.port);
    return attach(transport, channel, numeric, keys) ||
           fail_with(err, "cannot %s %s: %s", transport->is_router ? "listen on" : "connect to",
                     text,
                     errno == ENODEV ? "that is no numeric address or interface of this machine"
                                     : zmq_strerror(errno));
}

bool transport_listen(struct transport *transport, enum channel channel, const char *endpoint,
                      const struct keys *keys, struct error *err)
{
    transport->is_router = true;
    if (!open_channel(transport, channel, endpoint, keys, err))
        return false;
    size_t size = sizeof transport->endpoint;
    if (channel == CHANNEL_REMOTE)
        zmq_getsockopt(transport->sockets[channel], ZMQ_LAST_ENDPOINT, transport->endpoint, &size);
    return true;
}

bool transport_connect(struct transport *transport, enum channel channel, const char *endpoint,
                       const struct keys *keys, struct error *err)
{
    return open_channel(transport, channel, endpoint, keys, err);
}

bool transport_has(const struct transport *transport, enum channel channel)
{
    return transport->sockets[channel] != NULL;
}

const char *transport_endpoint(const struct transport *transport)
{
    return transport->endpoint;
}

static bool send_frame(void *socket, struct bytes frame, int flags)
{
    while (zmq_send(socket, frame.data, frame.size, flags | ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

static void release_frame(void *data, void *unused)
{
    (void)unused;
    free(data);
}

// Hands the buffer's memory to ZeroMQ, which saves a copy.
static bool send_and_release(void *socket, struct buffer *content)
{
    zmq_msg_t frame;
    if (zmq_msg_init_data(&frame, content->data, content->size, release_frame, NULL) != 0)
        return false;
    *content = (struct buffer){0};
    while (zmq_msg_send(&frame, socket, ZMQ_DONTWAIT) < 0) {
        if (errno != EINTR) {
            zmq_msg_close(&frame);
            return false;
        }
    }
    return true;
}

bool transport_send(struct transport *transport, struct address recipient,
                    const struct message *message)
{
    void *socket = transport->sockets[recipient.channel];
    transport->outgoing.size = 0;
    buffer_reserve(&transport->outgoing, message->content.size + ROOM_FOR_FIELDS);
    message_encode(message, &transport->outgoing);
    // The receiver would drop the connection without telling us.
    if (transport->outgoing.size > MESSAGE_MAX_SIZE)
        return false;
    return (!transport->is_router || send_frame(socket, recipient.id, ZMQ_SNDMORE)) &&
           send_and_release(socket, &transport->outgoing);
}

static bool receive_frame(void *socket, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

static struct bytes frame_bytes(zmq_msg_t *frame)
{
    return (struct bytes){zmq_msg_data(frame), zmq_msg_size(frame)};
}

// Copies the first `count` frames of the guard's next message.
static void receive_from_guard(struct transport *transport, struct bytes *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        frames[i] = BYTES("");
    for (size_t i = 0; receive_frame(transport->guard, &transport->frame); i++) {
        if (i < count)
            frames[i] = arena_copy(&transport->arena, frame_bytes(&transport->frame));
        if (!zmq_msg_more(&transport->frame))
            return;
    }
}

// Answers a request in ZeroMQ's authentication protocol, ZAP.
static enum receipt check_key(struct transport *transport, struct error *err)
{
    enum { VERSION, REQUEST, DOMAIN, HOST, ROUTING_ID, MECHANISM, CREDENTIALS, FRAME_COUNT };
    struct bytes request[FRAME_COUNT];
    receive_from_guard(transport, request, FRAME_COUNT);
    struct key key = {0};
    if (request[CREDENTIALS].size == KEY_SIZE)
        zmq_z85_encode(key.text, (const uint8_t *)request[CREDENTIALS].data, KEY_SIZE);
    bool listed = false;
    for (size_t i = 0; i < transport->keys->peers.count; i++)
        listed |= strcmp(key.text, transport->keys->peers.items[i].text) == 0;

    const struct bytes reply[] = {
        request[VERSION], request[REQUEST], listed ? BYTES("200") : BYTES("400"),
        BYTES(""),        BYTES(""),        BYTES("")};
    for (size_t i = 0; i < COUNT_OF(reply); i++)
        send_frame(transport->guard, reply[i], i + 1 < COUNT_OF(reply) ? ZMQ_SNDMORE : 0);
    if (listed)
        return RECEIVED_NOTHING;
    fail_with(err, "its key is not on the allow-list (from %s, public key %s)", request[HOST].data,
              key.text);
    return RECEIVED_REFUSAL;
}

// A refused worker's sends still succeed; only these events tell.
static enum receipt check_handshake(struct transport *transport, struct error *err)
{
    struct bytes frame;
    uint16_t event = 0;
    receive_from_guard(transport, &frame, 1);
    if (frame.size >= sizeof event)
        memcpy(&event, frame.data, sizeof event);
    transport->dropped_handshakes =
        event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL ? transport->dropped_handshakes + 1 : 0;
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        fail_with(err, "this worker's key is not on the coordinator's allow-list");
    else if (event != ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL &&
             transport->dropped_handshakes < MAX_DROPPED_HANDSHAKES)
        return RECEIVED_NOTHING;
    else if (transport->keys)
        fail_with(err, "the handshake fails: the coordinator has no key, or another than the one "
                       "that this worker's key file names");
    else
        fail_with(err, "the handshake fails: the coordinator requires a key (--key)");
    return RECEIVED_REFUSAL;
}

static enum receipt receive_message(struct transport *transport, enum channel channel,
                                    struct envelope *envelope, struct error *err)
{
    void *socket = transport->sockets[channel];
    if ((transport->is_router && !receive_frame(socket, &transport->sender)) ||
        !receive_frame(socket, &transport->frame))
        return RECEIVED_NOTHING;
    *envelope = (struct envelope){.sender = {channel, frame_bytes(&transport->sender)}};
    while (zmq_msg_more(&transport->frame) && receive_frame(socket, &transport->frame))
        fail_with(err, "a message has more than one frame");
    return message_decode(frame_bytes(&transport->frame), &transport->arena, &envelope->message,
                          err)
               ? RECEIVED_MESSAGE
               : RECEIVED_MALFORMED;
}

enum receipt transport_receive(struct transport *transport, int timeout_ms,
                               struct envelope *envelope, struct error *err)
{
    void *const all[] = {transport->sockets[CHANNEL_LOCAL], transport->sockets[CHANNEL_REMOTE],
                         transport->guard};
    zmq_pollitem_t items[COUNT_OF(all)];
    int count = 0;
    // Each gets its turn at the front, so that none starves.
    transport->turn++;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        void *socket = all[(transport->turn + i) % COUNT_OF(all)];
        if (socket)
            items[count++] = (zmq_pollitem_t){.socket = socket, .events = ZMQ_POLLIN};
    }
    arena_free(&transport->arena);
    if (zmq_poll(items, count, timeout_ms) <= 0)
        return RECEIVED_NOTHING;
    for (int i = 0; i < count; i++) {
        if (!items[i].revents)
            continue;
        if (items[i].socket == transport->guard)
            return (transport->is_router ? check_key : check_handshake)(transport, err);
        return receive_message(
            transport, items[i].socket == all[0] ? CHANNEL_LOCAL : CHANNEL_REMOTE, envelope, err);
    }
    return RECEIVED_NOTHING;
}
