#include "coordinator/farm/farm.h"

#include "coordinator/farm/machine_memory.h"
#include "proto/base/parallel.h"
#include "proto/wire/endpoint.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_LEASE_SECONDS = 30, LONGEST_LEASE_SECONDS = 3600 };

bool farm_load_keys(struct keys *keys, const char *path, struct error *err)
{
    struct error fault = {0};
    if (keys_load(keys, path, &fault))
        return true;
    if (fault.place == ERROR_AT_LINE)
        return fail_with(err, "%s:%" PRIu64 ": %s", path, fault.position, fault.what);
    return fail_with(err, "%s: %s", path, fault.what);
}

static bool is_outside(struct optional_number number, uint64_t least, uint64_t most)
{
    return number.given && (number.value < least || number.value > most);
}

static bool check_numbers(const struct farm_settings *settings, struct optional_number jobs,
                          struct error *err)
{
    bool remote = settings->listen || settings->slurm.given || settings->slurm_nodes.count;
    if (is_outside(jobs, !remote, MAX_LOCAL_WORKERS))
        return fail_with(err, "-j takes 1 to %d, or 0 with --listen", MAX_LOCAL_WORKERS);
    if (is_outside(settings->slurm, 1, MAX_REMOTE_WORKERS) ||
        is_outside(settings->min_workers, 1, MAX_REMOTE_WORKERS))
        return fail_with(err, "--slurm and --min-workers take 1 to %d", MAX_REMOTE_WORKERS);
    if (is_outside(settings->lease, 1, LONGEST_LEASE_SECONDS))
        return fail_with(err, "--lease takes 1 to %d seconds", LONGEST_LEASE_SECONDS);
    if (is_outside(settings->worker_timeout, 1, UINT64_MAX))
        return fail_with(err, "--worker-timeout takes 1 second or more");
    if (settings->min_workers.given && !remote)
        return fail_with(err, "--min-workers needs --listen or --slurm");
    if (!parallel_cpu_limit())
        return fail_with(err, CPU_LIMIT_VARIABLE " takes a number of CPUs, 1 or more");
    return true;
}

static bool parse_slurm_node(struct slurm_node *node, const char *text, struct arena *arena,
                             struct error *err)
{
    const char *first = strchr(text, ':'), *last = strrchr(text, ':');
    if (first == last || first == text ||
        !bytes_to_uint((struct bytes){first + 1, (size_t)(last - first - 1)}, &node->workers) ||
        !bytes_to_uint(bytes_of(last + 1), &node->megabytes))
        return fail_with(err, "--slurm-node takes NODE:WORKERS:MEGABYTES, not \"%s\"", text);
    node->name = arena_copy(arena, (struct bytes){text, (size_t)(first - text)}).data;
    return (node->workers && node->workers <= MAX_LOCAL_WORKERS) ||
           fail_with(err, "--slurm-node takes 1 to %d workers", MAX_LOCAL_WORKERS);
}

static bool add_slurm_nodes(struct farm *farm, struct arena *arena, struct error *err)
{
    struct text_list given = farm->settings->slurm_nodes;
    if (!given.count)
        return true;
    if (farm->settings->slurm.given)
        return fail_with(err, "use only one of --slurm and --slurm-node");
    farm->slurm_nodes = arena_alloc(arena, given.count, sizeof *farm->slurm_nodes);
    farm->slurm_node_count = given.count;
    for (size_t i = 0; i < given.count; i++) {
        if (!parse_slurm_node(&farm->slurm_nodes[i], given.items[i], arena, err))
            return false;
        farm->slurm_workers += farm->slurm_nodes[i].workers;
    }
    if (farm->slurm_workers > MAX_REMOTE_WORKERS)
        return fail_with(err, "--slurm-node takes at most %d workers in all", MAX_REMOTE_WORKERS);
    return getenv("SLURM_JOB_ID") ||
           fail_with(err, "--slurm-node works only inside an allocation of sbatch or salloc");
}

static bool choose_memory(struct farm *farm, struct error *err)
{
    const char *given = farm->settings->memory;
    if (!given)
        farm->memory = machine_memory() / 2;
    return !given || bytes_to_size(bytes_of(given), &farm->memory) ||
           fail_with(err, "--memory takes a size such as 512M or 2G");
}

bool farm_init(struct farm *farm, const struct farm_settings *settings, struct optional_number jobs,
               struct arena *arena, struct error *err)
{
    bool slurm = settings->slurm.given || settings->slurm_nodes.count;
    *farm = (struct farm){
        .settings = settings,
        // A login node is no place for the work.
        .local_workers = jobs.given || slurm ? jobs.value : parallel_cpu_count(),
        .slurm_workers = settings->slurm.value,
        .listen = settings->listen || !slurm ? settings->listen : "tcp://*:*",
        .has_keys = settings->key || slurm,
        .lease_ms = (settings->lease.given ? settings->lease.value : DEFAULT_LEASE_SECONDS) * 1000,
        .timeout_seconds = settings->worker_timeout.given ? settings->worker_timeout.value
                                                          : DEFAULT_TIMEOUT_SECONDS,
    };
    if (!check_numbers(settings, jobs, err) || !choose_memory(farm, err) ||
        !add_slurm_nodes(farm, arena, err) ||
        !cache_size_parse(settings->cache_size, &farm->cache_size, err) ||
        (settings->cache && !cache_address_parse(&farm->cache, settings->cache, arena, err)))
        return false;
    if (!farm->listen)
        return true;
    struct endpoint endpoint;
    return endpoint_parse(&endpoint, farm->listen, farm->has_keys, err) &&
           (settings->key ? farm_load_keys(&farm->keys, settings->key, err)
                          : !slurm || key_generate(&farm->keys.secret, err));
}

void farm_free(struct farm *farm)
{
    keys_free(&farm->keys);
}
