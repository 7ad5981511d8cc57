// The course of a run: listen, wait for workers and their offers, read, reduce, dismiss.
#include "coordinator/farm/dispatcher.h"

#include "coordinator/farm/offer.h"
#include "proto/base/clock.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/cache/store.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    POLL_MS = 20,
    LONGEST_TICK_US = 200 * 1000,
    MAX_FAILED_STARTS = 5,
    LINGER_MS = 1000,
    FEWEST_EXPECTED_REMOTES = 8, // for cutting tasks before they have all come
    // On one machine a second attempt competes with the first, so only a stopped worker earns one.
    REMOTE_PATIENCE_US = 1000 * 1000,
    LOCAL_PATIENCE_US = 60 * 1000 * 1000,
};

static struct peer *find_local(struct dispatcher *dispatcher, const char *name)
{
    for (size_t i = 0; i < dispatcher->peers.count; i++) {
        struct peer *peer = &dispatcher->peers.items[i];
        if (peer->address.channel == CHANNEL_LOCAL &&
            strcmp(peer_name(dispatcher, peer), name) == 0)
            return peer;
    }
    return NULL;
}

static bool tend_local_workers(struct dispatcher *dispatcher, struct error *err)
{
    if (!dispatcher->wanted_locals)
        return true;
    struct local_worker ended;
    for (struct error how = {0}; local_workers_reap(&dispatcher->locals, &ended, &how);
         how = (struct error){0}) {
        struct peer *peer = find_local(dispatcher, ended.name);
        if (peer)
            peer_lose(dispatcher, peer, BLAME_LOCAL, how.what);
        else if (++dispatcher->failed_starts >= MAX_FAILED_STARTS + dispatcher->wanted_locals)
            return fail_with(err, "workers end as soon as they start (%s)", how.what);
    }
    struct error refusal = {0};
    while (dispatcher->locals.alive.count < dispatcher->wanted_locals &&
           !scheduler_is_finished(&dispatcher->scheduler)) {
        if (!local_workers_start_one(&dispatcher->locals, &refusal))
            return dispatcher->locals.alive.count || fail_with(err, "%s", refusal.what);
        // The socket is set up while the first one loads.
        if (!transport_has(dispatcher->transport, CHANNEL_LOCAL) &&
            !transport_listen(dispatcher->transport, CHANNEL_LOCAL, dispatcher->locals.endpoint,
                              NULL, err))
            return false;
    }
    return true;
}

static void tend_slurm(struct dispatcher *dispatcher)
{
    const char *node = slurm_tend(&dispatcher->slurm, dispatcher->now_us);
    if (node)
        dispatcher_say(dispatcher, "gave up the node %s: srun brings no worker (%s)", node,
                       dispatcher->slurm.end.what);
}

static bool has_timed_out(const struct dispatcher *dispatcher, uint64_t since_us)
{
    return (dispatcher->now_us - since_us) / 1000000 >= dispatcher->farm->timeout_seconds;
}

// Whether nobody is left who could read a site's files, and why not.
static bool is_deserted(struct dispatcher *dispatcher, uint32_t id, struct error *why)
{
    struct site *site = &dispatcher->sites.items[id];
    if (id ? site->workers : dispatcher->remote_workers || dispatcher->wanted_locals) {
        site->last_served_us = dispatcher->now_us;
        return false;
    }
    if (!id && slurm_has_ended(&dispatcher->slurm))
        fail_with(why, "srun has ended (%s)", dispatcher->slurm.end.what);
    else if (has_timed_out(dispatcher, site->last_served_us))
        fail_with(why, "no worker that %s has come for %" PRIu64 " s (--worker-timeout)",
                  id ? "offers it" : "could read the input", dispatcher->farm->timeout_seconds);
    return error_is_set(why);
}

static bool abandon_deserted_sites(struct dispatcher *dispatcher, struct error *err)
{
    struct scheduler *scheduler = &dispatcher->scheduler;
    for (uint32_t site = 0; site < dispatcher->sites.count; site++) {
        struct error why = {0};
        if (!is_deserted(dispatcher, site, &why))
            continue;
        // Last night's report is worth more than one on nothing.
        if (!site && (!dispatcher->bytes_done || dispatcher->errand == ERRAND_REDUCE))
            return fail_with(err, "%s", why.what);
        for (size_t id; scheduler_abandon(scheduler, site, &id);) {
            const struct task *task = &scheduler->tasks.items[id];
            for (size_t i = 0; i < task->count; i++)
                merger_give_up(dispatcher->merger, task->first + i, &why);
            dispatcher->inputs_abandoned += task->count;
        }
    }
    return true;
}

static void show_progress(struct dispatcher *dispatcher)
{
    if (!progress_is_due(&dispatcher->progress))
        return;
    uint64_t done = dispatcher->bytes_done;
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        done += dispatcher->peers.items[i].bytes_read;
    progress_draw(&dispatcher->progress, done);
}

// Moves the clock on, and says whether it is time to look after the workers.
static bool tick(struct dispatcher *dispatcher)
{
    uint64_t now = clock_steady_us();
    dispatcher->now_us += number_min(now - dispatcher->last_tick_us, LONGEST_TICK_US);
    dispatcher->last_tick_us = now;
    if (now - dispatcher->last_tending_us < (uint64_t)POLL_MS * 1000)
        return false;
    dispatcher->last_tending_us = now;
    return true;
}

// An offer that nobody manages to list is named as missing.
static bool are_offers_listed(struct dispatcher *dispatcher)
{
    bool all = true;
    for (uint32_t id = 1; id < dispatcher->sites.count; id++) {
        struct site *site = &dispatcher->sites.items[id];
        struct error why = {0}, err = {0};
        if (!is_deserted(dispatcher, id, &why) && site->blame >= BLAME_LIMIT)
            fail_with(&why, "listing it ended a worker %u times", site->blame);
        if (error_is_set(&why) && !site->is_listed && !site->is_being_listed) {
            fail_with(&err, "left out: %s", why.what);
            table_set_add_problem(dispatcher->request->merged, site->offer, SEVERITY_DAMAGED, &err);
            site->is_listed = true;
        }
        all &= site->is_listed;
    }
    return all;
}

static bool gather_workers(struct dispatcher *dispatcher, struct error *err)
{
    struct optional_number given = dispatcher->farm->settings->min_workers;
    size_t wanted = given.given ? given.value : !dispatcher->request->search->paths.count;
    for (bool enough = !wanted;; exchange_once(dispatcher, POLL_MS)) {
        if (tick(dispatcher)) {
            tend_slurm(dispatcher);
            peers_tend(dispatcher);
        }
        enough |= dispatcher->remote_workers >= wanted;
        if (are_offers_listed(dispatcher) && enough)
            return true;
        if (!enough && slurm_has_ended(&dispatcher->slurm))
            return fail_with(err, "srun has ended (%s)", dispatcher->slurm.end.what);
        if (!enough && has_timed_out(dispatcher, 0))
            return fail_with(err,
                             "only %zu of %zu workers came in %" PRIu64 " s (--worker-timeout)",
                             dispatcher->remote_workers, wanted, dispatcher->farm->timeout_seconds);
    }
}

// In the order of their names, since that of their arrival must not show.
static void add_offers(struct dispatcher *dispatcher)
{
    const struct dispatch_request *request = dispatcher->request;
    size_t count = dispatcher->sites.count;
    struct bytes *names = arena_alloc(&dispatcher->arena, count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = bytes_of(dispatcher->sites.items[i].offer);
    struct sort_entry *order = sort_strings(names, count);
    for (size_t i = 0; i < count; i++) {
        struct buffer *listing = &dispatcher->sites.items[order[i].id].listing;
        if (listing->size)
            offer_add(buffer_bytes(listing), order[i].id, request->search, request->found,
                      request->merged);
        buffer_free(listing);
    }
    free(order);
}

static void drop_repeated_offers(struct dispatcher *dispatcher)
{
    size_t count = dispatcher->sites.count;
    struct offer_overlap *overlaps = memory_zeroed(count, sizeof *overlaps);
    if (count > 1)
        offer_drop_repeats(dispatcher->request->found, overlaps);
    for (size_t i = 1; i < count; i++) {
        const char *offer = dispatcher->sites.items[i].offer;
        if (overlaps[i].repeats)
            complain("%s: %zu of its files are in the run already, and count once", offer,
                     overlaps[i].repeats);
        if (overlaps[i].copies)
            complain("warning: %s: %zu of its files look like copies of others in the run, and "
                     "count again",
                     offer, overlaps[i].copies);
    }
    free(overlaps);
}

size_t dispatch_expected_workers(const struct dispatcher *dispatcher)
{
    return dispatcher->expected_workers;
}

static size_t count_expected_workers(const struct dispatcher *dispatcher)
{
    const struct farm *farm = dispatcher->farm;
    return farm->local_workers +
           number_max(number_max(dispatcher->remote_workers, farm->slurm_workers),
                      farm->listen ? FEWEST_EXPECTED_REMOTES : 0);
}

static uint64_t patience_us(const struct farm *farm)
{
    return farm->listen ? REMOTE_PATIENCE_US : LOCAL_PATIENCE_US;
}

// For the scheduler's tasks.
static void begin_stage(struct dispatcher *dispatcher, enum errand errand)
{
    const struct scheduler *scheduler = &dispatcher->scheduler;
    size_t locals = dispatcher->farm->local_workers;
    size_t own_tasks = scheduler->queues.count ? scheduler->queues.items[0].waiting.count : 0;
    dispatcher->wanted_locals = dispatcher->request->start_idle_workers && own_tasks
                                    ? locals
                                    : number_min(locals, own_tasks);
    uint64_t total = 0;
    for (size_t i = 0; i < scheduler->tasks.count; i++)
        total += scheduler->tasks.items[i].bytes;
    progress_start(&dispatcher->progress, total, dispatcher->request->show_progress);
    dispatcher->errand = errand;
    dispatcher->bytes_done = dispatcher->last_tending_us = 0;
    dispatcher->sites.items[0].last_served_us = dispatcher->now_us;
}

static void tend_idle_workers(void *context)
{
    struct dispatcher *dispatcher = context;
    for (size_t i = 0; i < MAX_REMOTE_WORKERS && exchange_once(dispatcher, 0); i++)
        continue;
    if (tick(dispatcher))
        peers_tend(dispatcher);
}

static void end_stage(struct dispatcher *dispatcher)
{
    progress_erase(&dispatcher->progress);
    for (size_t i = 0; i < dispatcher->peers.count; i++)
        dispatcher->peers.items[i].errand = ERRAND_OUTDONE;
    dispatcher->errand = ERRAND_OUTDONE;
    scheduler_free(&dispatcher->scheduler);
    if (dispatcher->farm->listen)
        pause_begin(&dispatcher->pause, tend_idle_workers, dispatcher);
}

static bool run_tasks(struct dispatcher *dispatcher, struct error *err)
{
    while (!scheduler_is_finished(&dispatcher->scheduler) && !error_is_set(err)) {
        if (tick(dispatcher)) {
            tend_slurm(dispatcher);
            if (!tend_local_workers(dispatcher, err) || !abandon_deserted_sites(dispatcher, err))
                return false;
            peers_tend(dispatcher);
        }
        exchange_once(dispatcher, POLL_MS);
        show_progress(dispatcher);
    }
    return !error_is_set(err);
}

static void prepare_terms(struct dispatcher *dispatcher)
{
    const struct farm *farm = dispatcher->farm;
    char folder[PATH_MAX];
    dispatcher->folder =
        arena_copy(&dispatcher->arena, bytes_of(getcwd(folder, sizeof folder) ? folder : "")).data;
    // Without keys, any user of this machine may pose as a worker.
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        dispatcher->cache_addresses[channel] =
            farm->cache.shown
                ? cache_address_export(&farm->cache, channel == CHANNEL_LOCAL || farm->has_keys,
                                       dispatcher->folder, &dispatcher->arena)
                : "";
    // Workers report it if this fails.
    if (farm->cache.shown && !farm->cache.is_redis)
        file_make_folders(farm->cache.path, &(struct error){0});
}

static bool open_doors(struct dispatcher *dispatcher, struct error *err)
{
    const struct dispatch_request *request = dispatcher->request;
    struct farm *farm = dispatcher->farm;
    if (farm->local_workers && !local_workers_open(&dispatcher->locals, request->interrupt, err))
        return false;
    if (!farm->listen)
        return true;
    if (!transport_listen(dispatcher->transport, CHANNEL_REMOTE, farm->listen,
                          farm->has_keys ? &farm->keys : NULL, err))
        return false;
    const char *endpoint = transport_endpoint(dispatcher->transport);
    if (farm->settings->listen)
        complain("listening on %s", endpoint);
    return !farm->slurm_workers || slurm_start(&dispatcher->slurm, farm, endpoint,
                                               request->search->paths, request->interrupt, err);
}

static void dismiss_workers(struct dispatcher *dispatcher)
{
    for (size_t i = 0; i < dispatcher->locals.alive.count; i++) {
        const char *name = dispatcher->locals.alive.items[i].name;
        const struct peer *peer = find_local(dispatcher, name);
        if (!peer)
            run_log_add_worker(dispatcher->request->log, bytes_of(name));
        if (!peer || peer->attempt)
            local_workers_kill(&dispatcher->locals, name);
    }
    const struct message stop = {.type = MESSAGE_STOP, .run = dispatcher->run};
    for (size_t i = 0; i < dispatcher->peers.count; i++) {
        struct peer *peer = &dispatcher->peers.items[i];
        if (!peer->gone || peer->address.channel == CHANNEL_REMOTE)
            transport_send(dispatcher->transport, peer->address, &stop);
        buffer_free(&peer->result);
    }
    // Those who have only just come would otherwise wait for another run.
    struct envelope envelope;
    for (size_t i = 0; dispatcher->farm->listen && i < MAX_REMOTE_WORKERS &&
                       transport_receive(dispatcher->transport, 0, &envelope, &(struct error){0}) ==
                           RECEIVED_MESSAGE;
         i++)
        if (envelope.message.type == MESSAGE_HELLO)
            transport_send(dispatcher->transport, envelope.sender, &stop);
}

static void *close_doors(void *context)
{
    struct dispatcher *dispatcher = context;
    const struct farm *farm = dispatcher->farm;
    local_workers_close(&dispatcher->locals);
    slurm_release(&dispatcher->slurm, dispatcher->remote_workers >= farm->slurm_workers);
    transport_close(dispatcher->transport, LINGER_MS);
    if (farm->cache.shown && !farm->cache.is_redis)
        folder_trim(farm->cache.path, farm->cache_size);
    return NULL;
}

struct dispatcher *dispatch_new(const struct dispatch_request *request)
{
    struct dispatcher *dispatcher = memory_alloc(1, sizeof *dispatcher);
    *dispatcher = (struct dispatcher){.request = &dispatcher->own_request,
                                      .own_request = *request,
                                      .farm = request->farm,
                                      .transport = transport_new(),
                                      .last_tick_us = clock_steady_us()};
    if (getrandom(&dispatcher->run, sizeof dispatcher->run, 0) < 0)
        dispatcher->run = clock_steady_us();
    dispatcher->run |= 1;
    array_push(&dispatcher->sites, (struct site){.offer = ""});
    prepare_terms(dispatcher);
    return dispatcher;
}

bool dispatch_read(struct dispatcher *dispatcher, size_t *used, struct error *err)
{
    const struct dispatch_request *request = dispatcher->request;
    if (!open_doors(dispatcher, err) || !gather_workers(dispatcher, err))
        return false;
    add_offers(dispatcher);
    drop_repeated_offers(dispatcher);
    struct input *inputs = request->found->inputs.items;
    size_t count = request->found->inputs.count;
    scheduler_init(&dispatcher->scheduler, inputs, count, count_expected_workers(dispatcher),
                   patience_us(dispatcher->farm));
    dispatcher->merger = merger_start(request->merged, inputs, count, request->search->threads,
                                      dispatcher_room(dispatcher));
    begin_stage(dispatcher, ERRAND_READ);
    bool ok = run_tasks(dispatcher, err);
    dispatcher->expected_workers = count_expected_workers(dispatcher);
    end_stage(dispatcher);
    *used += count - dispatcher->inputs_abandoned - merger_finish(dispatcher->merger);
    dispatcher->merger = NULL;
    return ok;
}

bool dispatch_reduce(struct dispatcher *dispatcher, const char *reducer,
                     struct reduce_order *orders, size_t count, struct error *err)
{
    pause_end(&dispatcher->pause);
    // The scheduler needs only each task's size.
    struct input *tasks = memory_zeroed(count, sizeof *tasks);
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (struct input){.parts = 1, .position = (uint32_t)i};
        for (size_t at = 0; at < orders[i].inputs.all.count; at++)
            tasks[i].size += parcel_content_size(&orders[i].inputs.all.items[at]);
    }
    scheduler_init_unbatched(&dispatcher->scheduler, tasks, count, patience_us(dispatcher->farm));
    dispatcher->stage = (struct reduce_stage){reducer, orders, err};
    begin_stage(dispatcher, ERRAND_REDUCE);
    bool ok = run_tasks(dispatcher, err);
    end_stage(dispatcher);
    free(tasks);
    return ok;
}

void dispatch_dismiss(struct dispatcher *dispatcher)
{
    if (!dispatcher || dispatcher->has_dismissed)
        return;
    dispatcher->has_dismissed = true;
    pause_end(&dispatcher->pause);
    dismiss_workers(dispatcher);
    // The command's next run may need the endpoint or the cache.
    dispatcher->has_closer =
        !dispatcher->farm->listen && !dispatcher->farm->cache.shown &&
        pthread_create(&dispatcher->closer, NULL, close_doors, dispatcher) == 0;
    if (!dispatcher->has_closer)
        close_doors(dispatcher);
}

void dispatch_close(struct dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    dispatch_dismiss(dispatcher);
    if (dispatcher->has_closer)
        pthread_join(dispatcher->closer, NULL);
    for (size_t i = 0; i < dispatcher->sites.count; i++)
        buffer_free(&dispatcher->sites.items[i].listing);
    array_free(&dispatcher->sites);
    array_free(&dispatcher->peers);
    interner_free(&dispatcher->addresses);
    file_service_free(&dispatcher->files);
    buffer_free(&dispatcher->scratch);
    arena_free(&dispatcher->arena);
    free(dispatcher);
}
