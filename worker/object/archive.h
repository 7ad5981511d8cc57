// The members of an ar archive: System V, GNU, thin or BSD. libelf reads neither of the last two.
#pragma once

#include "proto/base/buffer.h"
#include "worker/object/image.h"

struct archive_member {
    const char *name;     // valid until the next call; in a thin archive, a path from its folder
    uint64_t start, size; // in the archive, unless that is thin
};

struct archive {
    struct image *image;
    bool thin;
    uint64_t next;
    struct bytes long_names;
    struct buffer name;
};

void archive_open(struct archive *archive, struct image *image, bool thin);
void archive_close(struct archive *archive);

// Passes over the symbol and name tables. False at the end, and on an error, which sets `err`.
bool archive_next(struct archive *archive, struct archive_member *member, struct error *err);
