// The user's own demangler, such as "c++filt -n".
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

// Splits `command` at spaces and runs it, without a shell, on `names`. Appends what it prints.
bool demangler_command_run(const char *command, struct bytes names, struct buffer *out,
                           struct error *err);
