// A sample profile as one tree of calls, for a flame graph: calling contexts where the profile has
// them, and then the chains of inlining. Calls of one function from one caller are added.
#pragma once

#include "proto/model/profile/recording_table.h"
#include "proto/model/profile/sample_table.h"

struct call_frame {
    uint32_t name, depth;
    uint64_t samples; // with those of all below it
};

struct call_tree {
    struct call_frame *items; // depth first, the largest of siblings first
    size_t count, capacity;
};

// Leaves out frames with less than 1/`resolution` of all samples.
void call_tree_build(struct call_tree *tree, const struct sample_profile *profile,
                     uint64_t resolution);
// The same for the first of the events.
void call_tree_of_recording(struct call_tree *tree, const struct recording_table *table,
                            const struct recorded_events *events, uint64_t resolution);
