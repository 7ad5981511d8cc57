// Key files for a farm: the coordinator's, which is also the allow-list, and one for each kind of
// worker.
#include "coordinator/cli/command.h"
#include "coordinator/farm/farm.h"
#include "proto/base/file.h"
#include "proto/base/path.h"

#include <fcntl.h>
#include <unistd.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

struct keygen_settings {
    struct text_list workers;
};

static const struct option options[] = {
    {"worker", 0, OPTION_LIST, offsetof(struct keygen_settings, workers), "NAME",
     "write NAME.key and add it to the allow-list; may be repeated (default: worker)"},
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

// Frees `text`.
static bool write_private(const char *path, int flags, struct buffer *text, struct error *err)
{
    struct error fault = {0};
    int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    bool ok = fd >= 0 ? file_write(fd, buffer_bytes(text), &fault) : fail_with(&fault, "%m");
    if (fd >= 0 && close(fd) != 0)
        ok = fail_with(&fault, "%m");
    buffer_free(text);
    return ok || fail_with(err, "%s: %s", path, fault.what);
}

static bool load_or_create(const char *path, struct keys *coordinator, struct error *err)
{
    if (access(path, F_OK) == 0)
        return farm_load_keys(coordinator, path, err);
    if (!key_generate(&coordinator->secret, err))
        return false;
    struct buffer text = {0};
    buffer_add_text(&text,
                    "# An optmill coordinator's key. Delete a peer's line to shut it out.\n");
    keys_print_secret(&coordinator->secret, &text);
    return write_private(path, O_CREAT | O_EXCL, &text, err);
}

static bool add_worker(const char *name, const char *path, const char *coordinator_path,
                       const struct keys *coordinator, struct error *err)
{
    struct key secret;
    if (!key_generate(&secret, err))
        return false;
    struct buffer text = {0};
    buffer_add_text(&text, "# An optmill worker's key.\n");
    keys_print_secret(&secret, &text);
    keys_print_peer(&coordinator->secret, "coordinator", &text);
    if (!write_private(path, O_CREAT | O_EXCL, &text, err))
        return false;
    // An editor may have left the last line open.
    buffer_add_byte(&text, '\n');
    keys_print_peer(&secret, name, &text);
    return write_private(coordinator_path, O_APPEND, &text, err);
}

static int run(const struct invocation *call)
{
    struct text_list names = ((const struct keygen_settings *)call->settings)->workers;
    if (!names.count)
        text_list_add(call->arena, &names, "worker");
    if (call->operands.count > 1)
        return usage_error(call->command, "name one folder for the keys");
    for (size_t i = 0; i < names.count; i++)
        if (!*names.items[i] || names.items[i][strspn(names.items[i], NAME_CHARACTERS)])
            return usage_error(call->command, "--worker takes letters, digits, '.', '_' and '-'");

    const char *folder = call->operands.count ? call->operands.items[0] : "optmill-keys";
    const char *own = path_join(call->arena, bytes_of(folder), BYTES("coordinator.key"));
    struct keys coordinator = {0};
    struct error err = {0}, fault = {0};
    bool ok =
        (file_make_folders(folder, &fault) || fail_with(&err, "%s: %s", folder, fault.what)) &&
        load_or_create(own, &coordinator, &err);
    struct buffer advice = {0};
    buffer_printf(&advice,
                  "On the coordinator:\n  optmill analyze BUILD --listen 'tcp://*:7440' --key %s\n"
                  "Copy a worker's key, and only that, to its machines. There:\n",
                  own);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *file = arena_printf(call->arena, "%s.key", names.items[i]);
        const char *path = path_join(call->arena, bytes_of(folder), bytes_of(file));
        ok = add_worker(names.items[i], path, own, &coordinator, &err);
        buffer_printf(&advice, "  optmill worker --connect tcp://COORDINATOR:7440 --key %s\n",
                      path);
    }
    if (!ok)
        complain("%s", err.what);
    ok = ok && print_result(buffer_bytes(&advice));
    buffer_free(&advice);
    keys_free(&coordinator);
    return ok ? EXIT_DONE : EXIT_NOTHING_PRODUCED;
}

const struct command keygen_command = {
    .name = "keygen",
    .operands = "[DIR]",
    .summary = "Make the keys that let workers join over a network (in optmill-keys).",
    .settings_size = sizeof(struct keygen_settings),
    .groups = {{&group, 0}},
    .run = run,
};
