// Runs the readers over a task's inputs. It knows nothing of sockets.
#pragma once

#include "proto/wire/message.h"

struct task_sink {
    void (*write)(void *context, struct bytes result); // the next bytes of the result
    void (*progress)(void *context, uint64_t bytes_read); // in all, so far
    void *context;
};

// Adds to the telemetry's bytes and rows.
void task_run(const struct input *inputs, size_t count, const struct task_sink *sink,
              struct telemetry *telemetry);
