// The editor at the other end: what it can do, and the messages that go to it.
#pragma once

#include "coordinator/editor/json_tree.h"
#include "coordinator/editor/text.h"
#include "coordinator/print/json_writer.h"

enum rpc_error {
    RPC_BAD_JSON = -32700,
    RPC_BAD_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_BAD_PARAMETERS = -32602,
    RPC_NOT_INITIALIZED = -32002,
};

enum notice { NOTICE_ERROR = 1, NOTICE_WARNING, NOTICE_INFORMATION };

struct range {
    struct position start, end;
};

// Zero-initialise it.
struct client {
    enum encoding encoding;
    bool reads_markdown, refreshes_hints, checks_versions;
    uint64_t requests_sent;
    struct buffer output; // whole frames, for the caller to write and empty
};

void client_learn(struct client *client, const struct json_node *capabilities);
const char *client_encoding_name(const struct client *client);

// A message that is being written. Several may be at once.
struct outgoing {
    struct buffer body;
    struct json_writer json;
};

// Then write the member "params", or "result". `id` is the request's; NULL if it cannot be told.
void outgoing_notification(struct outgoing *message, const char *method);
void outgoing_response(struct outgoing *message, const struct json_node *id);
void outgoing_free(struct outgoing *message);

// Frees the message.
void client_send(struct client *client, struct outgoing *message);

void client_refuse(struct client *client, const struct json_node *id, enum rpc_error code,
                   const char *cause);

// Sends a request without parameters, whose answer does not matter.
void client_ask(struct client *client, const char *method);

// Shown to the user, or just written to the editor's log.
void client_show(struct client *client, enum notice notice, const char *text);
void client_log(struct client *client, enum notice notice, const char *text);

bool position_read(const struct json_node *node, struct position *position, struct error *err);
bool range_read(const struct json_node *node, struct range *range, struct error *err);
void position_write(struct json_writer *json, const char *key, struct position position);
void range_write(struct json_writer *json, const char *key, struct range range);
