// Where a file lies in its git repository. No git process is started.
#pragma once

#include "proto/base/arena.h"

// The nearest folder, from `path` upwards, that has a .git file or folder: absolute, and without
// links. NULL if there is none, or if `path` does not exist.
const char *repository_root_of(struct arena *arena, const char *path);

// The end of `path` that follows `root`; NULL unless it is inside. Both are absolute and tidy.
const char *repository_relative(const char *root, const char *path);
