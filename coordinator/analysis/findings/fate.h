// What the findings make of a missed remark.
#pragma once

#include <stdbool.h>

enum fate {
    FATE_NOT_A_MISS,
    FATE_REPORTED,
    FATE_BOOKKEEPING,
    FATE_MADE_GOOD,     // a later pass did it after all
    FATE_SUPERSEDED,    // the optimizer came back to the same code, and its later word counts
    FATE_NOT_OWNED,     // in a library's own function
    FATE_NOTHING_TO_DO, // such as a call into the C library
    FATE_COUNT
};

// Whether the remark says nothing about the code that was finally generated.
static inline bool fate_is_noise(enum fate fate)
{
    return fate == FATE_BOOKKEEPING || fate == FATE_MADE_GOOD || fate == FATE_SUPERSEDED;
}
