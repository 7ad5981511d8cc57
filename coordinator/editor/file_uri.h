// Editors name files by URI.
#pragma once

#include "proto/base/arena.h"

// The path of a "file:" URI on this machine; NULL for any other.
const char *file_uri_path(struct bytes uri, struct arena *arena);

// The URI of an absolute path.
struct bytes file_uri_of(const char *path, struct arena *arena);

// The one path of a file: without links if it exists, and otherwise just tidy.
const char *file_real_path(const char *path, struct arena *arena);
