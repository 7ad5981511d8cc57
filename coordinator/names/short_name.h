// Function names that fit a line.
#pragma once

#include "proto/base/buffer.h"

// Appends a readable function name with its long template arguments and parameters as "…".
// Returns whether anything was left out.
// tests/data/twins.json holds this and shortenName in site/web/names.js to the same cases.
bool name_shorten(struct bytes name, struct buffer *out);

// Demangles and shortens a linkage name, and makes it printable.
void short_name_add(struct buffer *out, struct bytes linkage_name);
