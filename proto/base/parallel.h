// Runs independent pieces of work on several threads.
#pragma once

#include <stddef.h>

// For a share of a machine that no CPU affinity enforces.
#define CPU_LIMIT_VARIABLE "OPTMILL_CPUS"

// What that variable of the environment allows: UINT_MAX if it is unset or empty, 0 if malformed.
unsigned parallel_cpu_limit(void);

// How many CPUs this process may use, by its affinity and that limit.
unsigned parallel_cpu_count(void);

// Calls work(context, i) for each i below count, handing them out in order to at most `threads`
// threads, the caller's among them. Returns when all are done.
void parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t i),
                  void *context);
