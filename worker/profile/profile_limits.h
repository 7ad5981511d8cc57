// The sizes past which a profile is refused. docs/limits.md lists them.
#pragma once

#include "proto/base/number.h"

// Of a file that is read whole, and of one section or list of names once unpacked.
#define PROFILE_MAX_SIZE (4 * GIB - 1)

#define PROFILE_MAX_LINE (16 * MIB)
