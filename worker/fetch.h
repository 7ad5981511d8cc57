// Copies a range of one of the coordinator's files into an unnamed temporary file, or finds that
// there is no need.
#pragma once

#include "worker/extent.h"
#include "worker/link.h"

struct fetched {
    int fd; // has holes where nothing was fetched; -1 before the first range
    uint64_t size, modified;
};

// The range may pass the end of the file. Adds to `travelled`. The caller closes the copy either
// way. An error is the coordinator's own about the file, unless the link is no longer open.
bool fetch_range(struct link *link, const char *path, struct extent range, struct fetched *copy,
                 uint64_t *travelled, struct error *err);

// Whether `fd` is the coordinator's very file, or a copy of its size with the same bytes in
// `range`.
bool fetch_is_needless(struct link *link, const char *path, struct extent range, int fd,
                       uint64_t size);
