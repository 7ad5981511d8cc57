// What a reader must be told of the place where an input was made. It travels with the input, and
// is part of its key in the cache.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"

// Any of them may be empty. Folders are absolute, and have no final slash.
struct surroundings {
    // From `collect`, whose reports name sources from the top of the checkout.
    struct bytes checkout;
    struct bytes copy;   // where the checkout's files were built, and are now
    struct bytes folder; // that the compiler ran in
    // For a perf recording, or a raw profile that names no functions.
    struct bytes build_id_cache;
    struct bytes programs; // the linked files among the inputs: paths, each followed by a NUL
};

void surroundings_encode(const struct surroundings *surroundings, struct buffer *out);
// The result borrows from `encoded`. What is missing or damaged is empty.
struct surroundings surroundings_decode(struct bytes encoded);

// The name in reports for what a compiler in `folder` called `path`.
struct bytes surroundings_source(const struct surroundings *surroundings, struct bytes folder,
                                 struct bytes path, struct arena *arena);
// Where the file is now that the build knew by an absolute path.
const char *surroundings_file(const struct surroundings *surroundings, const char *path,
                              struct arena *arena);
