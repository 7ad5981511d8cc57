// The one path by which every report names a source file: "x/../a.h" and "./a.h" are "a.h". The
// compiler's spellings are kept, since filters may be written against them, and since only they
// lead to the file where a folder is a link. Zero-initialise it.
#pragma once

#include "proto/base/interner.h"

struct file_names {
    struct interner spellings, paths; // only of files whose spelling is not their path
    ARRAY(uint32_t) path_ids;         // by spelling
    ARRAY(uint32_t) earlier;          // by spelling: 1 + the one before it of the same path, or 0
    ARRAY(uint32_t) latest;           // by path: 1 + its last spelling
};

// Returns the path, which lasts as long as both arguments do.
struct bytes file_names_add(struct file_names *names, struct bytes spelled);

// The path of a spelling that was added.
struct bytes file_names_path(const struct file_names *names, struct bytes spelled);

// Steps through the other spellings of a path. Start with `*at` 0.
bool file_names_next_spelling(const struct file_names *names, struct bytes path, uint32_t *at,
                              struct bytes *spelled);

void file_names_free(struct file_names *names);
