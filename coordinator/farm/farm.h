// The options that say who reads the inputs, and what they come to once they are checked.
#pragma once

#include "coordinator/console/options.h"
#include "proto/cache/address.h"
#include "proto/wire/keys.h"

enum { MAX_LOCAL_WORKERS = 1024, MAX_REMOTE_WORKERS = 10000, DEFAULT_TIMEOUT_SECONDS = 300 };

struct farm_settings {
    const char *listen, *key, *cache, *cache_size, *memory, *work_dir;
    struct optional_number min_workers, worker_timeout, lease, slurm;
    struct text_list slurm_options, slurm_nodes;
};

// The workers on one node of the Slurm allocation that this process runs in.
struct slurm_node {
    const char *name;
    uint64_t workers;
    uint64_t megabytes; // for all of them; 0 for all that the job has there
};

struct farm {
    const struct farm_settings *settings;
    size_t local_workers, slurm_workers;
    struct slurm_node *slurm_nodes; // none if Slurm chooses
    size_t slurm_node_count;
    const char *listen; // or NULL
    struct keys keys;
    bool has_keys;
    struct cache_address cache; // in use if `shown` is set
    uint64_t cache_size, lease_ms, timeout_seconds;
    uint64_t memory; // for each process
};

// Call farm_free either way.
bool farm_init(struct farm *farm, const struct farm_settings *settings, struct optional_number jobs,
               struct arena *arena, struct error *err);
void farm_free(struct farm *farm);

// keys_load, with the file and line in the error's text.
bool farm_load_keys(struct keys *keys, const char *path, struct error *err);
