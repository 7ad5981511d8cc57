// The bytes of a file that reading one input may touch: what must be fetched, and what is hashed.
#pragma once

#include "proto/model/input.h"

struct extent {
    uint64_t start, end;
};

// A first estimate, since a part of a text file runs on to the next record.
struct extent extent_of(const struct input *input);

// Moves the end on if what `fd` holds up to there is not enough. False once it is.
bool extent_grow(struct extent *extent, const struct input *input, int fd);
