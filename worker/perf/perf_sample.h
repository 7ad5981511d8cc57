// The fields of the kernel's records, which vary with the event.
#pragma once

#include "worker/perf/perf_file.h"

struct perf_sample {
    uint32_t event, process;
    uint64_t address, time, period;
    bool in_user_mode, in_guest;
    // With `perf record -e '{a,b}:S'`: what each event's counter has reached.
    struct cursor counts;
    size_t count_size, counter_at; // of one of those, and where its counter's id is
    struct cursor chain;           // addresses, innermost first, among marks for whose they are
};

// False, with the body's error set, if it is damaged. Without a time, `time` stays as it is.
bool perf_sample_read(const struct perf_file *file, struct perf_record *record,
                      struct perf_sample *sample);
// The same for any other record, whose body then ends before its time.
void perf_record_read_time(const struct perf_file *file, struct perf_record *record,
                           uint64_t *time);
