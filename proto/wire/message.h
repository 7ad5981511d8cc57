// What the coordinator and its workers say to each other. docs/protocol.md has the sequence.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"
#include "proto/model/input.h"

enum {
    PROTOCOL_VERSION = 1,
    CHUNK_SIZE = 1 << 20,
    MESSAGE_MAX_SIZE = 2 * CHUNK_SIZE,
    CREDIT_WINDOW = 4,     // chunks that a worker may send before the first is acknowledged
    TASK_MAX_INPUTS = 256, // with paths of PATH_MAX, a task still fits a message
};

enum message_type {
    MESSAGE_HELLO,    // worker: here I am, and free
    MESSAGE_TASK,     // coordinator: read these inputs
    MESSAGE_PROGRESS, // worker: this many bytes are read
    MESSAGE_CHUNK,    // worker: the next piece of the result
    MESSAGE_CREDIT,   // coordinator: a chunk has arrived
    MESSAGE_DONE,     // worker: the last piece and my counters; I am free again
    MESSAGE_STOP,     // coordinator: the run is over
    MESSAGE_TYPE_COUNT
};

enum task_phase { TASK_PHASE_WAIT, TASK_PHASE_READ, TASK_PHASE_SEND, TASK_PHASE_COUNT };

struct phase_time {
    uint64_t wall_us, cpu_us;
};

// A worker's own account of one task.
struct telemetry {
    uint64_t bytes, rows, result_bytes, peak_memory;
    struct phase_time phases[TASK_PHASE_COUNT];
};

struct message {
    enum message_type type;
    uint64_t run, attempt; // an attempt is one handing-out of one task; both are 0 in HELLO

    struct bytes content;       // HELLO: the worker's name; CHUNK, DONE: part of the result
    const struct input *inputs; // TASK
    size_t input_count;
    uint64_t bytes_read;        // PROGRESS
    struct telemetry telemetry; // DONE
};

void message_encode(const struct message *message, struct buffer *out);

// The message points into `encoded` and `arena`.
bool message_decode(struct bytes encoded, struct arena *arena, struct message *message,
                    struct error *err);
