// The container of a perf recording: a file, what `perf record -o -` wrote to a pipe, or the files
// that --threads makes. It knows the events, and walks the records.
#pragma once

#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/base/interner.h"
#include "worker/job.h"

enum { PERF_MOST_EVENTS = 4096 };

// The kernel's numbers, and from 64 on those of the perf tool.
enum perf_record_type {
    PERF_MMAP = 1,
    PERF_LOST = 2,
    PERF_FORK = 7,
    PERF_SAMPLE = 9,
    PERF_MMAP2 = 10,
    PERF_ATTRIBUTES = 64,
    PERF_TRACING_DATA = 66,
    PERF_BUILD_ID = 67,
    PERF_AUX_TRACE = 71,
    PERF_EVENT_UPDATE = 78,
    PERF_FEATURE = 80,
    PERF_COMPRESSED = 81,
    PERF_COMPRESSED2 = 83,
};

// In a record's `misc`.
enum { PERF_MODE_MASK = 7, PERF_MODE_USER = 2, PERF_MODE_GUEST_USER = 5 };

struct perf_record {
    uint32_t type, misc;
    struct cursor body;
};

struct perf_event {
    const char *name;
    uint64_t fields, read_format; // what its samples hold
    uint64_t period;              // of a sample that does not say
    bool dates_all_records;
};

// Zero all but the first three.
struct perf_file {
    struct job *job;
    int fd;
    uint64_t size;
    bool big_endian, in_parts;
    uint64_t data_start, data_end;
    ARRAY(struct perf_event) events;
    struct id_map ids;             // of the counters: an event has one for each CPU
    ARRAY(uint32_t) id_events;     // by id in `ids`
    struct interner paths;         // of binaries
    ARRAY(struct bytes) build_ids; // by id in `paths`
    struct error damage;           // that reading went on after
    unsigned walks;
};

void perf_file_close(struct perf_file *file);

// Gives `take` every record of the kernel's, up to the first damage or until it sets the body's
// error. The events and build ids are complete after the first walk.
bool perf_file_walk(struct perf_file *file, void (*take)(void *context, struct perf_record *record),
                    void *context, struct error *err);

// Empty if the recording has none for the path.
struct bytes perf_file_build_id(const struct perf_file *file, struct bytes path);
