// The instructions that a wrapped build made, whatever its debug information says.
#pragma once

#include "coordinator/build/steps.h"

struct machine_code {
    uint64_t hash, size;
};

// Of its programs and shared libraries; if it linked none, of its objects.
struct machine_code machine_code_of(const struct steps *steps);
