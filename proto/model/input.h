// One piece of work: a file, or one of the parts that a large file is split into.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/base/bytes.h"

enum input_kind {
    INPUT_REMARKS_YAML,
    INPUT_REMARKS_BITSTREAM,
    INPUT_REMARKS_GCC,
    INPUT_OBJECT,
    INPUT_SAMPLE_PROFILE,
    INPUT_INSTR_PROFILE,
    INPUT_TIME_TRACE,
    INPUT_STATS_JSON,
    INPUT_STATS_TEXT,
    INPUT_PERF,
    INPUT_SNAPSHOT, // loaded by the coordinator; never sent to a worker
    INPUT_KIND_COUNT
};

struct input {
    const char *path; // as the user spelled it, or the folder it was found in
    enum input_kind kind;
    uint32_t options;          // bits that the kind's reader defines
    uint32_t part, parts;      // part < parts
    uint64_t size;             // of the whole file, when it was found
    uint64_t modified;         // in nanoseconds; tells a shared file from another at the same path
    struct bytes surroundings; // encoded: see surroundings.h

    // Only the coordinator knows these, so that a result is the same wherever it is used.
    const char *shown;   // its path in reports, if that is another
    bool named;          // by the user, as opposed to found in a folder
    bool compressed;     // by gzip or zstd
    uint32_t position;   // of the file among all inputs, for merges where order matters
    uint32_t site;       // 0, or which offer it is from: only those workers can read it
    uint64_t weight;     // 1 unless the user weighted the file
    uint64_t first_line; // how many lines the earlier parts hold
};

// Where a part starts in the file. Part number `parts` starts at the end.
static inline uint64_t input_part_start(const struct input *input, uint32_t part)
{
    return part == input->parts ? input->size : input->size / input->parts * part;
}

static inline uint64_t input_part_size(const struct input *input)
{
    return input_part_start(input, input->part + 1) - input_part_start(input, input->part);
}
