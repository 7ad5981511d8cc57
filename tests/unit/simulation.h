// The real scheduler, with simulated workers and a simulated clock.
#pragma once

#include "coordinator/farm/scheduler.h"

enum { MS = 1000, BYTES_PER_US = 40 };

enum fault {
    FAULT_NONE,
    FAULT_CRASHES, // one attempt in twenty ends its worker, which is started again
    FAULT_HOSTS,   // one worker in twenty falls silent for good, and another is thirty times slower
};

// Runs the scheduler's tasks to the end, and returns how long that took; UINT64_MAX if one was
// given up. Adds to `times_counted`, which is by input. Workers that fall silent do so within
// `span_us`.
uint64_t simulation_run(struct scheduler *scheduler, size_t workers, enum fault fault,
                        uint64_t span_us, uint8_t *times_counted);
