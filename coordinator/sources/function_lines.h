// Which lines of a source text a function takes, by its braces. It is no parser: a macro that
// hides a brace makes the range too long or too short.
#pragma once

#include "proto/base/bytes.h"

// Counted from 1; `first` is 0 if the text has no such line.
struct line_range {
    size_t first, last;
};

// `line` is where the function starts if `is_start`, or else any line of its body. Attributes on
// the lines above it count.
struct line_range function_lines(struct bytes text, size_t line, bool is_start);

// Where those lines are in another version of the text, by the lines that the two start and end
// with.
struct line_range line_range_in_version(struct line_range range, struct bytes text,
                                        struct bytes version);
