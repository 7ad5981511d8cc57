// What stays of a linkage name from one build to the next.
#pragma once

#include "proto/base/buffer.h"

// Appends `name` without what the compiler numbers or hashes: suffixes such as ".llvm.123" and
// ".isra.0", the numbers of lambdas, libc++'s version tags and Rust's hashes. The result is a key,
// not a name to show, and the lambdas of one function share theirs.
void stable_name_add(struct buffer *out, struct bytes name);

// Appends a C++ function's readable name up to its parameters. False for any other name.
bool stable_name_add_stem(struct buffer *out, struct bytes name);
