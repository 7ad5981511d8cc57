// The ends of processes that the coordinator started.
#pragma once

#include "proto/base/error.h"

#include <sys/types.h>

// Reaps it if so, and says how it ended.
bool child_has_ended(pid_t pid, struct error *how);

// Waits up to `timeout_ms` for its end, without reaping it.
void child_allow_to_part(pid_t pid, int timeout_ms);

void child_wait_for(pid_t pid);
