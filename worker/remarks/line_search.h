// The two loops that see every byte of a remark file.
#pragma once

#include "proto/base/bytes.h"

// The start of the first line after `text`'s first that begins with `first`, or NULL.
const char *find_line_starting(struct bytes text, char first);

size_t count_newlines(struct bytes text);

// What those use when the processor has no suitable vector instructions.
const char *find_line_starting_portable(struct bytes text, char first);
size_t count_newlines_portable(struct bytes text);
