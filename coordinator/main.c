// One executable is both coordinator and worker, and only this file knows both.
#include "coordinator/cli/command.h"
#include "coordinator/cli/launch.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/farm/farm.h"
#include "coordinator/farm/offer.h"
#include "proto/base/file.h"
#include "proto/base/parallel.h"
#include "proto/wire/endpoint.h"
#include "worker/worker.h"

#include <limits.h>
#include <unistd.h>

struct worker_flags {
    const char *endpoint, *name, *key, *cache, *cache_size;
    struct text_list roots, optional_roots, offers;
    struct optional_number jobs, timeout, parent;
    bool persist;
};

#define FIELD(name) offsetof(struct worker_flags, name)
static const struct option worker_options[] = {
    {"connect", 0, OPTION_TEXT, FIELD(endpoint), "ENDPOINT",
     "where the coordinator listens: tcp://HOST:PORT or ipc://PATH"},
    {"jobs", 'j', OPTION_NUMBER, FIELD(jobs), "N", "worker processes (default: one for each CPU)"},
    {"key", 0, OPTION_TEXT, FIELD(key), "FILE",
     "a worker's key from `optmill keygen`; - is standard input"},
    {"root", 0, OPTION_LIST, FIELD(roots), "DIR",
     "a folder that may be read here; all other files are fetched from the coordinator"},
    {"root-if-present", 0, OPTION_LIST, FIELD(optional_roots), "DIR",
     "the same, for a folder that this machine may lack"},
    {"work-dir", 0, OPTION_LIST, FIELD(roots), "DIR",
     "the coordinator's --work-dir, if this machine shares it; DIR is also a root"},
    {"offer", 0, OPTION_LIST, FIELD(offers), "DIR",
     "add this machine's inputs under DIR to the run; DIR is also a root"},
    {"persist", 0, OPTION_FLAG, FIELD(persist), NULL, "serve run after run"},
    {"timeout", 0, OPTION_NUMBER, FIELD(timeout), "SECONDS",
     "without --persist, how long to go without a coordinator (default: 300)"},
    {"name", 0, OPTION_TEXT, FIELD(name), "NAME",
     "what run/ calls this worker (default: the host's name)"},
    {"cache", 0, OPTION_TEXT, FIELD(cache), "DIR|URL", "use this cache, not the coordinator's"},
    {"cache-size", 0, OPTION_TEXT, FIELD(cache_size), "SIZE",
     "the most that this cache's folder may hold (default: 5G)"},
    {"parent", 0, OPTION_NUMBER, FIELD(parent), "PID", NULL},
};

// All that the settings point to.
struct worker_setup {
    struct worker_settings settings;
    struct keys keys;
    struct cache_address cache;
    struct discovery_request search;
    char host[HOST_NAME_MAX + 1];
};

static bool add_roots(struct roots *roots, struct text_list folders, struct error *err)
{
    for (size_t i = 0; i < folders.count; i++)
        roots_add(roots, folders.items[i], err);
    return !error_is_set(err);
}

static bool set_up_offer(struct worker_setup *setup, struct text_list offers, struct arena *arena,
                         struct error *err)
{
    struct worker_settings *settings = &setup->settings;
    if (!offers.count || !add_roots(&settings->roots, offers, err))
        return !offers.count;
    // A worker that is started again on the same folders takes up the same offer.
    const char *folders = "";
    for (size_t i = 0; i < offers.count; i++)
        folders = arena_printf(arena, "%s%s ", folders, settings->roots.folders.items[i]);
    settings->offer = arena_printf(arena, "%son %s", folders, settings->name);
    setup->search = (struct discovery_request){
        .paths = offers, .roots = &settings->roots, .threads = parallel_cpu_count()};
    settings->list = offer_list;
    settings->list_context = &setup->search;
    return true;
}

static bool set_up(struct worker_setup *setup, const struct invocation *call, struct error *err)
{
    const struct worker_flags *flags = call->settings;
    struct worker_settings *settings = &setup->settings;
    gethostname(setup->host, sizeof setup->host - 1);
    *settings = (struct worker_settings){
        .endpoint = flags->endpoint,
        .name = flags->name ? flags->name : setup->host,
        .is_local = flags->parent.given,
        .keys = flags->key ? &setup->keys : NULL,
        .cache = flags->cache ? &setup->cache : NULL,
        .reducers = reducers,
        .persist = flags->persist,
        .patience_seconds = flags->timeout.given ? flags->timeout.value : DEFAULT_TIMEOUT_SECONDS,
        .say = complain,
    };
    struct endpoint endpoint;
    if (!flags->endpoint)
        return fail_with(err, "a worker needs --connect");
    if (flags->jobs.given && (!flags->jobs.value || flags->jobs.value > MAX_LOCAL_WORKERS))
        return fail_with(err, "-j takes 1 to %d", MAX_LOCAL_WORKERS);
    if (!endpoint_parse(&endpoint, flags->endpoint, flags->key, err) ||
        (flags->key && !farm_load_keys(&setup->keys, flags->key, err)))
        return false;
    if (flags->key && setup->keys.peers.count != 1)
        return fail_with(err, "%s: a worker's key file names one peer, its coordinator",
                         flags->key);
    if (!cache_size_parse(flags->cache_size, &settings->cache_size, err) ||
        (flags->cache && !cache_address_parse(&setup->cache, flags->cache, call->arena, err)) ||
        !set_up_offer(setup, flags->offers, call->arena, err))
        return false;
    add_roots(&settings->roots, flags->optional_roots, &(struct error){0});
    return add_roots(&settings->roots, flags->roots, err);
}

static bool serve(const struct worker_settings *settings, const struct worker_flags *flags,
                  struct error *err)
{
    if (settings->is_local)
        return !worker_tie_to_parent(flags->parent.value) || worker_serve(settings, err);
    return worker_serve_as_team(
        settings, flags->jobs.given ? (unsigned)flags->jobs.value : parallel_cpu_count(), err);
}

enum { WORKER_DESCRIPTORS = 24 };

static int run_worker(const struct invocation *call)
{
    struct worker_setup setup = {0};
    struct error err = {0};
    if (!set_up(&setup, call, &err))
        usage_error(call->command, "%s", err.what);
    else if (!file_reserve_descriptors(WORKER_DESCRIPTORS, &err) ||
             !serve(&setup.settings, call->settings, &err))
        complain_about(setup.settings.endpoint, &err);
    roots_free(&setup.settings.roots);
    keys_free(&setup.keys);
    return error_is_set(&err) ? EXIT_NOTHING_PRODUCED : EXIT_DONE;
}

static const struct option_group worker_group = {"Options", worker_options,
                                                 COUNT_OF(worker_options)};

const struct command worker_command = {
    .name = "worker",
    .summary = "Read inputs and reduce partitions for a coordinator.",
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
