// Paths as text. Nothing here touches the file system.
#pragma once

#include "proto/base/arena.h"

// What follows the last slash.
struct bytes path_name(struct bytes path);

// What precedes the last slash: "." if there is none, "/" for a file in the root.
struct bytes path_folder(struct bytes path);

// `name` as seen from `folder`; an absolute name stands alone.
const char *path_join(struct arena *arena, struct bytes folder, struct bytes name);
