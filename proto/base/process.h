// Runs another program to its end, without a shell.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

// `words` end with NULL. Appends what the program prints; if `quiet`, its complaints are dropped.
// False if it fails, and then `err` is set only if it could not be run at all.
bool process_run(const char *const *words, struct bytes input, bool quiet, struct buffer *out,
                 struct error *err);
