// The two builds of a comparison. Whatever exists once for each is an array indexed by these.
#pragma once

#include <stdint.h>

enum side { OLD, NEW, SIDE_COUNT };

// In a map from one side's items to the other's.
#define NO_PARTNER UINT32_MAX

static inline enum side side_other(enum side side)
{
    return side == OLD ? NEW : OLD;
}

static inline const char *side_name(enum side side)
{
    return side == OLD ? "old" : "new";
}
