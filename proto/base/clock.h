// Time and memory use, in microseconds and bytes.
#pragma once

#include <stdint.h>

uint64_t clock_steady_us(void); // from an arbitrary start
uint64_t clock_cpu_us(void);    // of all this process's threads
uint64_t clock_peak_memory(void);
