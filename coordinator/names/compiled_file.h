// Tells the source files that a compiler is run on from those that they include.
#pragma once

#include "proto/base/bytes.h"

// A header leaves nothing when nobody happens to use it, so only these files can be missed.
bool file_is_compiled_alone(struct bytes path);
