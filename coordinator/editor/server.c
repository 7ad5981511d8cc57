#include "coordinator/editor/server.h"

#include "coordinator/editor/features.h"

#include <inttypes.h>

enum { SYNC_BY_EDITS = 2 };

struct call {
    struct server *server;
    const struct json_node *params;
    struct json_writer *json; // for a request's "result"
};

void server_init(struct server *server, const struct editor_settings *settings, const char *version)
{
    *server = (struct server){.workspace.settings = settings, .version = version};
}

void server_free(struct server *server)
{
    workspace_free(&server->workspace);
    frame_reader_free(&server->frames);
}

void server_look_for_news(struct server *server)
{
    struct workspace *workspace = &server->workspace;
    if (server->state != SERVER_SERVING || !workspace_reload(workspace))
        return;
    // A new report leaves only the open ones.
    for (size_t i = 0; i < workspace->documents.count; i++)
        diagnostics_publish(workspace, workspace->documents.items[i]);
    if (workspace->documents.count && workspace->client.refreshes_hints)
        client_ask(&workspace->client, "workspace/inlayHint/refresh");
}

static bool initialize(const struct call *call, struct error *err)
{
    if (!json_is(call->params, JSON_OBJECT))
        return fail_with(err, "expected an object as \"params\"");
    struct workspace *workspace = &call->server->workspace;
    struct bytes root = json_string_at(call->params, "rootUri");
    if (!root.size)
        root = json_string_at(json_items_at(call->params, "workspaceFolders"), "uri");
    client_learn(&workspace->client, json_at(call->params, "capabilities"));
    workspace_start(workspace, root);
    call->server->state = SERVER_SERVING;

    struct json_writer *json = call->json;
    json_begin_object(json, "result");
    json_begin_object(json, "capabilities");
    json_text(json, "positionEncoding", client_encoding_name(&workspace->client));
    json_begin_object(json, "textDocumentSync");
    json_bool(json, "openClose", true);
    json_uint(json, "change", SYNC_BY_EDITS);
    json_end_object(json);
    json_bool(json, "hoverProvider", true);
    json_bool(json, "inlayHintProvider", workspace->settings->hints);
    json_bool(json, "codeActionProvider", true);
    json_end_object(json);
    json_begin_object(json, "serverInfo");
    json_text(json, "name", "optmill");
    json_text(json, "version", call->server->version);
    json_end_object(json);
    json_end_object(json);
    return true;
}

static bool shut_down(const struct call *call, struct error *err)
{
    (void)err;
    call->server->state = SERVER_SHUT_DOWN;
    json_null(call->json, "result");
    return true;
}

static bool read_uri(const struct call *call, struct bytes *uri, struct error *err)
{
    *uri = json_string_at(call->params, "textDocument.uri");
    return uri->size || fail_with(err, "expected a \"textDocument\" with a \"uri\"");
}

static struct document *find_document(const struct call *call, struct error *err)
{
    struct bytes uri;
    if (!read_uri(call, &uri, err))
        return NULL;
    struct document *document = workspace_find(&call->server->workspace, uri);
    if (!document)
        fail_with(err, "%.*s is not open", BYTES_FORMAT(uri));
    return document;
}

static bool open_document(const struct call *call, struct error *err)
{
    struct bytes uri;
    const struct json_node *text = json_at(call->params, "textDocument.text");
    if (!read_uri(call, &uri, err) || !json_is(text, JSON_STRING))
        return fail_with(err, "expected the document's \"text\"");
    struct document *document = workspace_open(&call->server->workspace, uri, text->text);
    document->version = json_count_at(call->params, "textDocument.version");
    diagnostics_publish(&call->server->workspace, document);
    return true;
}

// A change without a range is the whole text.
static bool has_range(const struct json_node *change)
{
    return json_at(change, "range") && !json_is(json_at(change, "range"), JSON_LITERAL);
}

// All are checked first, so that none is made unless all can be.
static bool check_changes(const struct json_node *changes, struct error *err)
{
    if (!json_is(changes, JSON_ARRAY))
        return fail_with(err, "expected an array as \"contentChanges\"");
    for (const struct json_node *change = changes->first; change; change = change->next) {
        if (!json_is(json_at(change, "text"), JSON_STRING))
            return fail_with(err, "a change has no \"text\"");
        if (has_range(change) && !range_read(json_at(change, "range"), &(struct range){0}, err))
            return false;
    }
    return true;
}

static bool change_document(const struct call *call, struct error *err)
{
    struct workspace *workspace = &call->server->workspace;
    const struct json_node *changes = json_at(call->params, "contentChanges");
    struct document *document = find_document(call, err);
    if (!document || !check_changes(changes, err))
        return false;
    struct text *text = &document->text;
    for (const struct json_node *change = changes->first; change; change = change->next) {
        struct range range;
        if (has_range(change) && range_read(json_at(change, "range"), &range, err))
            line_maps_edit(document->maps, LINE_MAP_COUNT, text,
                           text_offset(text, range.start, workspace->client.encoding),
                           text_offset(text, range.end, workspace->client.encoding),
                           json_string_at(change, "text"));
        else
            text_set(text, json_string_at(change, "text"));
    }
    document->version = json_count_at(call->params, "textDocument.version");
    document_settle(document);
    diagnostics_publish(workspace, document);
    return true;
}

static bool close_document(const struct call *call, struct error *err)
{
    struct document *document = find_document(call, err);
    if (!document)
        return false;
    diagnostics_withdraw(&call->server->workspace.client, document);
    workspace_close(&call->server->workspace, document);
    return true;
}

// A method has one of the two functions.
static const struct method {
    const char *name;
    bool is_request;
    bool (*run)(const struct call *call, struct error *err);
    bool (*answer)(const struct document_request *request, struct error *err);
} methods[] = {
    {"initialize", true, .run = initialize},
    {"shutdown", true, .run = shut_down},
    {"textDocument/didOpen", false, .run = open_document},
    {"textDocument/didChange", false, .run = change_document},
    {"textDocument/didClose", false, .run = close_document},
    {"textDocument/hover", true, .answer = hover_answer},
    {"textDocument/inlayHint", true, .answer = hints_answer},
    {"textDocument/codeAction", true, .answer = actions_answer},
};

static const struct method *method_called(struct bytes name, bool is_request)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (methods[i].is_request == is_request && bytes_equal(name, bytes_of(methods[i].name)))
            return &methods[i];
    return NULL;
}

static bool run_method(const struct method *method, const struct call *call, struct error *err)
{
    if (method->run)
        return method->run(call, err);
    struct document *document = find_document(call, err);
    return document && method->answer(&(struct document_request){&call->server->workspace, document,
                                                                 call->params, call->json},
                                      err);
}

static void take_request(struct server *server, const struct json_node *message, struct bytes name,
                         struct arena *arena)
{
    struct client *client = &server->workspace.client;
    const struct json_node *id = json_at(message, "id");
    const struct method *method = method_called(name, true);
    bool initializes = method && method->run == initialize;
    if (!json_is(id, JSON_STRING) && !json_is(id, JSON_NUMBER)) {
        client_refuse(client, NULL, RPC_BAD_REQUEST, "expected a number or a string as \"id\"");
    } else if (server->state == SERVER_NEW && !initializes) {
        client_refuse(client, id, RPC_NOT_INITIALIZED, "expected \"initialize\" first");
    } else if (server->state == SERVER_SHUT_DOWN) {
        client_refuse(client, id, RPC_BAD_REQUEST, "the server has been shut down");
    } else if (server->state == SERVER_SERVING && initializes) {
        client_refuse(client, id, RPC_BAD_REQUEST, "the server is initialized already");
    } else if (!method) {
        client_refuse(client, id, RPC_NO_SUCH_METHOD,
                      arena_printf(arena, "there is no request \"%s\"", name.data));
    } else {
        struct outgoing response;
        struct error err = {0};
        outgoing_response(&response, id);
        if (run_method(method, &(struct call){server, json_at(message, "params"), &response.json},
                       &err)) {
            client_send(client, &response);
            return;
        }
        outgoing_free(&response);
        client_refuse(client, id, RPC_BAD_PARAMETERS, err.what);
    }
}

// It can get no answer, so a fault goes to the log, and an unknown one is passed over.
static void take_notification(struct server *server, const struct json_node *message,
                              struct bytes name, struct arena *arena)
{
    const struct method *method = method_called(name, false);
    struct error err = {0};
    server->has_ended = bytes_equal(name, BYTES("exit"));
    if (method && server->state == SERVER_SERVING &&
        !run_method(method, &(struct call){server, .params = json_at(message, "params")}, &err))
        client_log(&server->workspace.client, NOTICE_ERROR,
                   arena_printf(arena, "%s: %s", method->name, err.what));
}

static void take_message(struct server *server, struct bytes body)
{
    struct client *client = &server->workspace.client;
    struct arena arena = {0};
    struct error err = {0};
    const struct json_node *message = json_tree_parse(body, &arena, &err);
    struct bytes name = json_string_at(message, "method");
    if (!message)
        client_refuse(client, NULL, RPC_BAD_JSON,
                      arena_printf(&arena, "offset %" PRIu64 ": %s", err.position, err.what));
    else if (name.size && json_at(message, "id"))
        take_request(server, message, name, &arena);
    else if (name.size)
        take_notification(server, message, name, &arena);
    else if (!json_at(message, "result") && !json_at(message, "error"))
        client_refuse(client, json_at(message, "id"), RPC_BAD_REQUEST,
                      "expected an object with a \"method\"");
    arena_free(&arena);
}

bool server_take_next(struct server *server)
{
    struct bytes body = BYTES("");
    struct error err = {0};
    if (server->has_ended || !frame_reader_next(&server->frames, &body, &err))
        return false;
    server_look_for_news(server);
    if (error_is_set(&err))
        client_refuse(&server->workspace.client, NULL, RPC_BAD_JSON, err.what);
    else
        take_message(server, body);
    return true;
}
