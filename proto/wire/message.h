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
    CREDIT_WINDOW = 4,     // chunks that may be on their way, in either direction
    TASK_MAX_INPUTS = 256, // with paths of PATH_MAX, a task still fits a message
};

enum message_type {
    MESSAGE_HELLO,     // worker: here I am, and free
    MESSAGE_REFUSAL,   // coordinator: go away, because...
    MESSAGE_WELCOME,   // coordinator: this run's terms
    MESSAGE_HEARTBEAT, // both: still here; a worker adds how far it has got
    MESSAGE_LIST,      // coordinator: list the files that you offer
    MESSAGE_TASK,      // coordinator: read these inputs
    MESSAGE_FETCH,     // worker: send me this range of a file
    MESSAGE_DATA,      // coordinator: that range, or why not
    MESSAGE_CHUNK,     // worker: the next piece of the result
    MESSAGE_CREDIT,    // coordinator: you may send another chunk
    MESSAGE_DONE,      // worker: the last piece and my counters; I am free again
    MESSAGE_WARNING,   // worker: the cache is at fault
    MESSAGE_STRANGER,  // coordinator: I do not know this connection; start again
    MESSAGE_GOODBYE,   // worker: I am leaving
    MESSAGE_STOP,      // coordinator: the run is over, or I have noted your goodbye
    MESSAGE_CHECK,     // worker: is my file yours?
    MESSAGE_DIGEST,    // coordinator: its stamp, and if that differs, a digest of the range
    MESSAGE_SPILL,     // coordinator: the work folder; keep these tables' segments there if you can
    MESSAGE_REDUCE,    // coordinator: run this reducer on these parcels
    MESSAGE_STORE,     // worker: add this to my attempt's file in the work folder
    MESSAGE_TYPE_COUNT
};

enum task_phase { TASK_PHASE_WAIT, TASK_PHASE_READ, TASK_PHASE_SEND, TASK_PHASE_COUNT };

struct phase_time {
    uint64_t wall_us, cpu_us;
};

// A worker's own account of one task.
struct telemetry {
    uint64_t bytes, rows, result_bytes, peak_memory;
    uint64_t fetched_bytes;            // as they travelled
    uint64_t cache_hits, cache_misses; // in inputs; a reduce task counts as one
    struct phase_time phases[TASK_PHASE_COUNT];
};

// message.c says which type has which fields. Decoded texts, but not `content`, end in a NUL.
struct message {
    enum message_type type;
    uint64_t run, attempt; // an attempt is one handing-out of one task; 0 stands for none

    struct bytes version, name;
    struct bytes offer;   // the same for all workers that offer the same files; or empty
    struct bytes path;    // WELCOME, SPILL: a folder of the coordinator's; FETCH, CHECK: the file
    struct bytes cache;   // its address, or empty
    struct bytes text;    // for people; REDUCE: the reducer
    struct bytes content; // TASK: each input's stamp, in 8 bytes; REDUCE: terms, parcels
    uint64_t lease_ms, cache_size;
    uint64_t bytes_read, steps; // `steps` grows as long as the worker is not stuck
    uint64_t offset, size;      // FETCH, CHECK: of the range; DATA: `size` is that of the file
    uint64_t modified;
    uint64_t stamp, digest; // see stamp.h
    uint64_t offered;       // not 0 if the inputs are the worker's own
    uint64_t tables;        // as TABLE_BITs
    const struct input *inputs;
    size_t input_count;
    struct telemetry telemetry;
};

void message_encode(const struct message *message, struct buffer *out);

// The message points into `encoded` and `arena`.
bool message_decode(struct bytes encoded, struct arena *arena, struct message *message,
                    struct error *err);

// Four go by in a lease at least, so that one late heartbeat costs nothing.
static inline uint64_t heartbeat_interval_us(uint64_t lease_ms)
{
    return lease_ms < 4000 ? lease_ms * 250 : 1000000;
}
