// Compiles the entries of a compile_commands.json again, with their outputs sent elsewhere.
#pragma once

#include "coordinator/build/workshop.h"

struct replay {
    const char *database; // the file, or its folder
    const char *outputs;  // a folder that stands for "/"
    const struct wrapper_orders *orders;
    unsigned jobs;
    bool show_progress;
    // Set by replay_run.
    size_t entries, failures;
};

// False, after a complaint, if the database cannot be read.
bool replay_run(struct replay *replay, const struct workshop *shop);
