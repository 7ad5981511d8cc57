// The loops that see every byte of a remark file.
#pragma once

#include "proto/base/bytes.h"

// The start of the first line after `text`'s first that begins with `first`, or NULL.
const char *find_line_starting(struct bytes text, char first);

size_t count_newlines(struct bytes text);

#define YAML_ITEM_START BYTES("  - ")

// Lists the offsets of the lines after `text`'s first that begin with YAML_ITEM_START, and returns
// their count, which is at most a fifth of its size.
size_t find_items(struct bytes text, uint32_t *starts);

// What those use when the processor has no suitable vector instructions.
const char *find_line_starting_portable(struct bytes text, char first);
size_t count_newlines_portable(struct bytes text);
size_t find_items_portable(struct bytes text, uint32_t *starts);
