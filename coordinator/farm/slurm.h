// Keeps the sruns that place this run's workers: one in all, or one for each --slurm-node, so that
// what befalls a node touches no other.
#pragma once

#include "coordinator/console/interrupt.h"
#include "coordinator/farm/srun.h"

struct slurm_step {
    const struct slurm_node *node; // or NULL
    pid_t srun;                    // 0 if it is not running
    unsigned starts_left;          // until one of its workers comes
    uint64_t next_start_us;
};

struct slurm_job {
    struct interrupt *interrupt;
    struct srun_terms terms;
    ARRAY(struct slurm_step) steps;
    struct error end; // of the last srun that ended
};

// Adds a fresh key for the workers to the farm's allow-list. They may read `paths` and the working
// folder by themselves. Call it on the main thread, whose end also ends the job. It borrows its
// arguments until slurm_release.
bool slurm_start(struct slurm_job *job, struct farm *farm, const char *endpoint,
                 struct text_list paths, struct interrupt *interrupt, struct error *err);

void slurm_note_arrival(struct slurm_job *job, struct bytes worker_name);

// Notices sruns that have ended, and starts those of nodes again. Call it on the main thread.
// Returns a node that it has just given up, or NULL.
const char *slurm_tend(struct slurm_job *job, uint64_t now_us);

// Whether no srun runs or will. If so, `end` says how the last one ended.
bool slurm_has_ended(const struct slurm_job *job);

// Cancels the job. With `dismissed`, its workers first get a moment to leave by themselves.
void slurm_release(struct slurm_job *job, bool dismissed);
