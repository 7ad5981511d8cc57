// Paths as text. Nothing here touches the file system.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/buffer.h"

// What follows the last slash.
struct bytes path_name(struct bytes path);

// What precedes the last slash: "." if there is none, "/" for a file in the root.
struct bytes path_folder(struct bytes path);

// `name` as seen from `folder`; an absolute name stands alone.
const char *path_join(struct arena *arena, struct bytes folder, struct bytes name);

// Whether two tidy paths can be one file, as compilers in different folders name it: one of them,
// less any "../" in front, is how the other ends.
bool path_may_equal(struct bytes a, struct bytes b);

// Appends `path` as reports name it: valid UTF-8, without "." and without "folder/..".
void path_tidy(struct bytes path, struct buffer *out);
