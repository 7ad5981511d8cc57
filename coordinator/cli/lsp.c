#include "coordinator/cli/command.h"
#include "coordinator/cli/help.h"
#include "coordinator/editor/server.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { QUIET_MILLISECONDS = 250, INPUT_BLOCK_SIZE = 64 << 10 };

// The protocol asks for this status.
enum { EXIT_WITHOUT_SHUTDOWN = 1 };

struct lsp_settings {
    const char *hints;
    bool stdio;
    struct editor_settings editor;
};

#define FIELD(name) offsetof(struct lsp_settings, name)
static const struct option options[] = {
    {"trials", 0, OPTION_TEXT, FIELD(editor.trials), "PATH",
     "the try.json, or its folder (default: optmill-try beside REPORT, or REPORT itself)"},
    {"hints", 0, OPTION_TEXT, FIELD(hints), "KIND,...",
     "the inlay hints to show: inlined, vectorized, hot (default: all three)"},
    {"stdio", 0, OPTION_FLAG, FIELD(stdio), NULL, NULL}, // some editors add it unasked
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

// False once the editor has gone.
static bool take_input(struct server *server)
{
    char block[INPUT_BLOCK_SIZE];
    if (poll(&(struct pollfd){STDIN_FILENO, .events = POLLIN}, 1, QUIET_MILLISECONDS) <= 0) {
        server_look_for_news(server);
        return true;
    }
    ssize_t size = read(STDIN_FILENO, block, sizeof block);
    if (size > 0)
        frame_reader_add(&server->frames, (struct bytes){block, (size_t)size});
    return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

static int serve(const struct editor_settings *settings)
{
    struct server server;
    server_init(&server, settings, OPTMILL_VERSION);
    struct buffer *output = &server.workspace.client.output;
    bool written = true;
    while (written && !server.has_ended && (server_take_next(&server) || take_input(&server))) {
        written = !output->size || print_result(buffer_bytes(output));
        output->size = 0;
    }
    int status = !written                           ? EXIT_NOTHING_PRODUCED
                 : server.state == SERVER_SHUT_DOWN ? EXIT_DONE
                                                    : EXIT_WITHOUT_SHUTDOWN;
    server_free(&server);
    return status;
}

static int run(const struct invocation *call)
{
    static const char *const kinds[HINT_KIND_COUNT] = {
        [HINT_INLINED] = "inlined", [HINT_VECTORIZED] = "vectorized", [HINT_HOT] = "hot"};
    const struct lsp_settings *given = call->settings;
    struct editor_settings settings = given->editor;
    struct error err = {0};
    if (call->operands.count > 1)
        return usage_error(call->command, "lsp serves one report");
    settings.report = call->operands.count ? call->operands.items[0] : "optmill-report";
    if (!option_choose_several("--hints", given->hints ? given->hints : "inlined,vectorized,hot",
                               kinds, HINT_KIND_COUNT, &settings.hints, &err) ||
        !source_settings_check(&settings.sources, &err))
        return usage_error(call->command, "%s", err.what);
    if (isatty(STDIN_FILENO))
        complain("waiting for an editor's messages; have your editor run this command");
    return serve(&settings);
}

const struct command lsp_command = {
    .name = "lsp",
    .operands = "[REPORT]",
    .summary = "Serve a report to an editor, by the Language Server Protocol.",
    .settings_size = sizeof(struct lsp_settings),
    .groups = {{&group, 0}, {&source_options, FIELD(editor.sources)}},
    .run = run,
};
