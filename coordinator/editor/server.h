// The Language Server Protocol, version 3.17. The server touches no stream: the caller adds the
// bytes that arrive to `frames`, and sends those in the client's `output`.
#pragma once

#include "coordinator/editor/frames.h"
#include "coordinator/editor/workspace.h"

enum server_state { SERVER_NEW, SERVER_SERVING, SERVER_SHUT_DOWN };

struct server {
    struct workspace workspace;
    struct frame_reader frames;
    const char *version;
    enum server_state state;
    bool has_ended; // by "exit"
};

// Borrows its arguments.
void server_init(struct server *server, const struct editor_settings *settings,
                 const char *version);
void server_free(struct server *server);

// Deals with one message. False if no whole one is left. Send the output after each, or diagnostics
// would wait for the hints that an editor asks for in the same breath.
bool server_take_next(struct server *server);

// Call it now and then, so that a new report is shown to an editor that sends nothing.
void server_look_for_news(struct server *server);
