// The one rule for "the same function". Optimizers clone, split and rename functions, and mark each
// copy with a suffix, so one function has different symbols in a profile, in remarks, in an object
// and in last night's build. Every join and comparison asks here.
#pragma once

#include "proto/base/buffer.h"

// A join tries no more shorter names than this, which bounds its work on a name of nothing else.
enum { FUNCTION_MOST_SUFFIXES = 8 };

// Takes the last suffix off, such as ".llvm.123", ".isra.0" or ".cold". False if there is none.
// A join tries each shorter name in turn, so the closest match wins.
bool function_cut_suffix(struct bytes *name);

// Without any suffix.
struct bytes function_stem(struct bytes name);

// Whether it has the suffix ".__uniq.N", which tells static functions of one name apart.
bool function_has_unique_name(struct bytes name);

// Unique names are mangled even in C. For "_ZL3fooi.__uniq.1" this is "foo", as a build without
// them calls it; for any other name it is empty.
struct bytes function_c_name(struct bytes name);

// Appends the stem, less what the compiler numbers or hashes anew in each build: the numbers of
// lambdas, libc++'s version tags and Rust's hashes. The result is a key for comparing builds, not a
// name to show, and the lambdas of one function share theirs.
void stable_name_add(struct buffer *out, struct bytes name);
uint64_t stable_name_hash(struct bytes name);

// Appends a C++ function's readable name up to its parameters. False for any other name.
bool stable_name_add_without_parameters(struct buffer *out, struct bytes name);
