// Runs independent pieces of work on several threads.
#pragma once

#include <stddef.h>

// How many CPUs this process may use.
unsigned parallel_cpu_count(void);

// Calls work(context, i) for each i below count, handing them out in order to at most `threads`
// threads, the caller's among them. Returns when all are done.
void parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t i),
                  void *context);
