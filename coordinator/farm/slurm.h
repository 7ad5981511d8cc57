// One srun that places this run's workers.
#pragma once

#include "coordinator/console/interrupt.h"
#include "coordinator/farm/farm.h"

struct slurm_job {
    struct interrupt *interrupt;
    pid_t srun; // 0 if it is not running
    struct error end;
};

// Adds a fresh key for the workers to the farm's allow-list. They may read `paths` and the working
// folder by themselves. Call it on the main thread, whose end also ends the job.
bool slurm_start(struct slurm_job *job, struct farm *farm, const char *endpoint,
                 struct text_list paths, struct interrupt *interrupt, struct error *err);

// If so, `end` says how.
bool slurm_has_ended(struct slurm_job *job);

// Cancels the job. With `dismissed`, its workers first get a moment to leave by themselves.
void slurm_release(struct slurm_job *job, bool dismissed);
