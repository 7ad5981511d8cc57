// The sizes past which a profile is refused. docs/limits.md lists them.
#pragma once

#include "proto/base/number.h"

// Of a file that is read whole, and of one section or list of names once unpacked.
#define PROFILE_MAX_SIZE (4 * GIB - 1)

// A segment of samples ends with the function that takes it past this.
#define SAMPLE_SEGMENT_SIZE (32 * MIB)

#define PROFILE_MAX_LINE (16 * MIB)
