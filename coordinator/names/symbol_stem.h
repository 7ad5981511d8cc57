// One function has different symbols in different builds. These find what the symbols share.
#pragma once

#include "proto/base/bytes.h"

// Without a final ".llvm.N", then ".part.N", then, unless `keep_unique`, ".__uniq.N": the compiler
// cuts these to find a function in a sample profile.
struct bytes symbol_stem(struct bytes name, bool keep_unique);

// Unique internal names are mangled even in C. For "_ZL3fooi.__uniq.1" this is "foo", as a build
// without that flag calls it; for any other name it is empty.
struct bytes symbol_c_name(struct bytes name);
