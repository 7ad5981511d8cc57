// Folders outside which nothing may be read, wherever links lead. Zero-initialise it.
#pragma once

#include "proto/base/array.h"
#include "proto/base/error.h"

struct roots {
    ARRAY(char *) folders; // with links resolved
};

bool roots_add(struct roots *roots, const char *folder, struct error *err);
void roots_free(struct roots *roots);

// Whether `path` exists, under a root.
bool roots_hold(const struct roots *roots, const char *path);

// file_open, for a file under a root.
int roots_open(const struct roots *roots, const char *path, uint64_t *size, struct error *err);
