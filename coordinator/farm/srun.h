// Composes and starts one srun of workers.
#pragma once

#include "coordinator/farm/farm.h"

// What all of a run's sruns have in common.
struct srun_terms {
    const struct farm *farm;
    const char *endpoint;
    struct text_list paths; // workers may read these and the working folder by themselves
    struct buffer key;      // the workers' key file
};

// Starts the workers of `node`, or with NULL all of them, wherever Slurm likes. Call it on the main
// thread, whose end also ends the srun. Returns its process, or 0.
pid_t srun_start(const struct srun_terms *terms, const struct slurm_node *node, struct error *err);
