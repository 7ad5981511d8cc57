// Opens a task's files wherever they are: on this machine, on a shared file system, or only at the
// coordinator.
#pragma once

#include "proto/base/cursor.h"
#include "proto/base/roots.h"
#include "worker/fetch.h"

struct files {
    struct link *link;
    const struct roots *roots;
    const char *folder;   // the coordinator's working folder
    bool offered;         // this task's inputs are the worker's own
    struct cursor stamps; // of the task's inputs that are still to be opened
    uint64_t fetched_bytes;

    // The last file of several parts that had to be fetched or checked whole.
    char *kept_path;
    int kept_fd;
};

// Both are like file_open. Open each input of a task once, in order.
int files_open_input(struct files *files, const struct input *input, struct error *err);
int files_open_companion(struct files *files, const char *path, uint64_t *size, struct error *err);

// Has the disk begin on an input that will be opened soon.
void files_expect(const struct files *files, const struct input *input);

void files_close(struct files *files);
