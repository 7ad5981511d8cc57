#include "coordinator/editor/client.h"

#include "coordinator/editor/frames.h"

static const char *const encoding_names[ENCODING_COUNT] = {
    [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};

// The editor lists them in the order that it prefers.
static enum encoding choose_encoding(const struct json_node *offered)
{
    for (; offered; offered = offered->next)
        for (enum encoding encoding = 0; encoding < ENCODING_COUNT; encoding++)
            if (bytes_equal(offered->text, bytes_of(encoding_names[encoding])))
                return encoding;
    return ENCODING_UTF16;
}

void client_learn(struct client *client, const struct json_node *capabilities)
{
    client->encoding = choose_encoding(json_items_at(capabilities, "general.positionEncodings"));
    client->reads_markdown =
        json_lists_at(capabilities, "textDocument.hover.contentFormat", "markdown");
    client->refreshes_hints = json_true_at(capabilities, "workspace.inlayHint.refreshSupport");
    client->checks_versions = json_true_at(capabilities, "workspace.workspaceEdit.documentChanges");
}

const char *client_encoding_name(const struct client *client)
{
    return encoding_names[client->encoding];
}

static void outgoing_begin(struct outgoing *message)
{
    message->body = (struct buffer){0};
    json_open(&message->json, &message->body, JSON_LINES);
    json_begin_object(&message->json, NULL);
    json_text(&message->json, "jsonrpc", "2.0");
}

void outgoing_notification(struct outgoing *message, const char *method)
{
    outgoing_begin(message);
    json_text(&message->json, "method", method);
}

void outgoing_response(struct outgoing *message, const struct json_node *id)
{
    outgoing_begin(message);
    if (json_is(id, JSON_STRING))
        json_bytes(&message->json, "id", id->text);
    else if (json_is(id, JSON_NUMBER) && json_number_value(id->text, &(double){0}))
        json_number(&message->json, "id", "%s", id->text.data);
    else
        json_null(&message->json, "id");
}

void outgoing_free(struct outgoing *message)
{
    json_close(&message->json);
    buffer_free(&message->body);
}

void client_send(struct client *client, struct outgoing *message)
{
    json_end_object(&message->json);
    frame_add(&client->output, bytes_trim(buffer_bytes(&message->body)));
    outgoing_free(message);
}

void client_refuse(struct client *client, const struct json_node *id, enum rpc_error code,
                   const char *cause)
{
    struct outgoing message;
    outgoing_response(&message, id);
    json_begin_object(&message.json, "error");
    json_number(&message.json, "code", "%d", code);
    json_text(&message.json, "message", cause);
    json_end_object(&message.json);
    client_send(client, &message);
}

void client_ask(struct client *client, const char *method)
{
    struct outgoing message;
    outgoing_notification(&message, method);
    json_uint(&message.json, "id", ++client->requests_sent);
    client_send(client, &message);
}

static void send_notice(struct client *client, const char *method, enum notice notice,
                        const char *text)
{
    struct outgoing message;
    outgoing_notification(&message, method);
    json_begin_object(&message.json, "params");
    json_uint(&message.json, "type", notice);
    json_text(&message.json, "message", text);
    json_end_object(&message.json);
    client_send(client, &message);
}

void client_show(struct client *client, enum notice notice, const char *text)
{
    send_notice(client, "window/showMessage", notice, text);
}

void client_log(struct client *client, enum notice notice, const char *text)
{
    send_notice(client, "window/logMessage", notice, text);
}

bool position_read(const struct json_node *node, struct position *position, struct error *err)
{
    return (json_uint_at(node, "line", &position->line) &&
            json_uint_at(node, "character", &position->character)) ||
           fail_with(err, "expected a position: a \"line\" and a \"character\", from 0");
}

bool range_read(const struct json_node *node, struct range *range, struct error *err)
{
    if (!position_read(json_at(node, "start"), &range->start, err) ||
        !position_read(json_at(node, "end"), &range->end, err))
        return false;
    return range->start.line < range->end.line ||
           (range->start.line == range->end.line &&
            range->start.character <= range->end.character) ||
           fail_with(err, "a range ends before it starts");
}

void position_write(struct json_writer *json, const char *key, struct position position)
{
    json_begin_object(json, key);
    json_uint(json, "line", position.line);
    json_uint(json, "character", position.character);
    json_end_object(json);
}

void range_write(struct json_writer *json, const char *key, struct range range)
{
    json_begin_object(json, key);
    position_write(json, "start", range.start);
    position_write(json, "end", range.end);
    json_end_object(json);
}
