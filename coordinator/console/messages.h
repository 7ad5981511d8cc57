// What a command says: results on standard output, complaints on standard error.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"

#include <stdarg.h>

// Prints "optmill: MESSAGE" on standard error, safe for a terminal.
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void complain_with(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

// Prints "optmill: PATH:LINE: CAUSE".
void complain_about(const char *path, const struct error *err);

// Writes to standard output. False, after a complaint, if that fails.
bool print_result(struct bytes text);

// Prints a summary, then which file in `folder` to open, and frees the summary. The files are
// written by then, so a reader that has gone does not change the exit status.
void print_outcome(struct buffer *summary, const char *folder, const char *file,
                   struct arena *arena);
