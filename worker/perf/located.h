// Counted stacks whose locations have been looked up, and the two tables that they can become.
#pragma once

#include "proto/model/profile/recording_table.h"
#include "worker/object/symbolizer.h"
#include "worker/perf/stacks.h"

struct located {
    const struct stacks *stacks;
    struct recording_table table; // its strings are the symbolizer's
    struct symbolizer symbolizer;
    struct code_place *places; // by location
    uint32_t *binaries;        // by location: a string
};

void located_emit_recording(struct located *located, struct job *job);
// The leading event's samples by line, without their callers.
void located_emit_sample_profile(const struct located *located, struct job *job);
