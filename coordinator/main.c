// One executable is both coordinator and worker, and only this file knows both.
#include "coordinator/cli/command.h"
#include "coordinator/cli/launch.h"
#include "proto/base/array.h"
#include "worker/worker.h"

struct worker_flags {
    const char *endpoint, *name;
    struct optional_number parent;
};

static const struct option worker_options[] = {
    {"connect", 0, OPTION_TEXT, offsetof(struct worker_flags, endpoint), "ENDPOINT",
     "where the coordinator listens"},
    {"name", 0, OPTION_TEXT, offsetof(struct worker_flags, name), "NAME",
     "what run/ calls this worker"},
    {"parent", 0, OPTION_NUMBER, offsetof(struct worker_flags, parent), "PID", NULL},
};

static int run_worker(const struct invocation *call)
{
    const struct worker_flags *flags = call->settings;
    if (!flags->endpoint)
        return usage_error(call->command, "a worker needs --connect");
    struct worker_settings settings = {flags->endpoint, flags->name ? flags->name : "worker",
                                       flags->parent.value};
    struct error err = {0};
    if (worker_serve(&settings, &err))
        return EXIT_DONE;
    complain_about(flags->endpoint, &err);
    return EXIT_NOTHING_PRODUCED;
}

static const struct option_group worker_group = {"Options", worker_options,
                                                 COUNT_OF(worker_options)};

const struct command worker_command = {
    .name = "worker",
    .summary = "Read inputs for a coordinator.",
    .handles_signals = true,
    .settings_size = sizeof(struct worker_flags),
    .groups = {{&worker_group, 0}},
    .run = run_worker,
};

int main(int count, char **words)
{
    (void)count;
    return launch(words);
}
