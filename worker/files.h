// Opens a task's files wherever they are: on this machine, on a shared file system, or only at the
// coordinator.
#pragma once

#include "proto/base/roots.h"
#include "worker/fetch.h"

struct files {
    struct link *link;
    const struct roots *roots;
    const char *folder; // the coordinator's working folder
    bool offered;       // this task's inputs are the worker's own
    bool shared;        // the input in hand was found under a root
    uint64_t fetched_bytes;

    // The last file of several parts that had to be fetched whole.
    char *kept_path;
    struct fetched kept;
};

// Both are like file_open.
int files_open_input(struct files *files, const struct input *input, struct error *err);
int files_open_companion(struct files *files, const char *path, uint64_t *size, struct error *err);

void files_close(struct files *files);
