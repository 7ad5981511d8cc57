// Tells the files that optmill wrote in an output folder from the user's.
#pragma once

#include "proto/base/interner.h"

struct authorship {
    int fd;                 // the folder; borrowed
    struct interner listed; // by its manifests
    uint64_t listed_at;     // when: a run writes its manifest last
};

// `fd` is the open folder at `path`.
void authorship_open(struct authorship *authorship, const char *path, int fd);

// For a file that is there. `name` is relative to the folder.
bool authorship_is_ours(const struct authorship *authorship, const char *name);

void authorship_close(struct authorship *authorship);
