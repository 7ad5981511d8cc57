// How much memory this process could have.
#pragma once

#include <stdint.h>

// The machine's, or the least that a control group above the process allows.
uint64_t machine_memory(void);
