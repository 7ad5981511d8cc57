// "@FILE" on the command line of one of LLVM's tools stands for the words in FILE.
#pragma once

#include "proto/base/arena.h"

// `words` and the result end with NULL. As in LLVM, a word that names no file stays as it is.
// NULL, after a complaint, if a file cannot be read or includes itself.
char *const *response_files_expand(char *const *words, struct arena *arena);
