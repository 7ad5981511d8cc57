// Readable C++ and Rust names, for display only: everything is keyed on linkage names.
#pragma once

#include "proto/base/buffer.h"

// Appends the readable form of `name`; or `name` itself, if it is not mangled or is past a limit.
// Returns whether it was demangled. Safe on any number of threads.
bool demangle(struct bytes name, struct buffer *out);
