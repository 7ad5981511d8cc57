// Time and memory use, in microseconds and bytes.
#pragma once

#include <pthread.h>
#include <stdint.h>

uint64_t clock_steady_us(void); // from an arbitrary start
uint64_t clock_cpu_us(void);    // of all this process's threads
uint64_t clock_peak_memory(void);

// pthread_cond_wait, for at most so long.
void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t us);
