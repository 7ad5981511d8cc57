// The crate that defines a Rust function, by its linkage name.
#pragma once

#include "proto/base/bytes.h"

// Part of `name`; empty if it is not Rust's, or does not tell. The older mangling does not tell for
// a trait's methods, which are in the type's crate or in the trait's.
struct bytes crate_name_of(struct bytes name);

// For such a method: whether `crate` is one of the two.
bool crate_may_define(struct bytes crate, struct bytes name);

bool rust_name_is_closure(struct bytes name);
