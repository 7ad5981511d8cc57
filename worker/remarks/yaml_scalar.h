// YAML scalars, in the four forms that LLVM writes. Each function takes its scalar from the front
// of `rest`, or returns false: the text may then be damaged, or merely in another layout.
#pragma once

#include "proto/base/buffer.h"

// `value` points into the input or into `scratch`.

// A quoted scalar, or a plain one up to the first character that LLVM would have quoted.
bool scan_inline_scalar(struct bytes *rest, struct buffer *scratch, struct bytes *value);

// From just after the "|" of an argument's block scalar to the end of its lines.
bool scan_block_scalar(struct bytes *rest, struct buffer *scratch, struct bytes *value);

static inline bool scan_literal(struct bytes *rest, struct bytes literal)
{
    if (!bytes_starts_with(*rest, literal))
        return false;
    rest->data += literal.size;
    rest->size -= literal.size;
    return true;
}

// Returns how many there were.
static inline size_t scan_spaces(struct bytes *rest)
{
    size_t count = 0;
    while (count < rest->size && rest->data[count] == ' ')
        count++;
    rest->data += count;
    rest->size -= count;
    return count;
}

// The end of a line, and any blank lines after it.
static inline bool scan_line_end(struct bytes *rest)
{
    size_t end = 0;
    for (size_t at = 0; at < rest->size && (rest->data[at] == ' ' || rest->data[at] == '\n'); at++)
        if (rest->data[at] == '\n')
            end = at + 1;
    rest->data += end;
    rest->size -= end;
    return end;
}
