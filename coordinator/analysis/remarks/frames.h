// What code generation's remarks say about each function: its stack frame, length and spills.
#pragma once

#include "coordinator/analysis/remarks/selection.h"

enum frame_measure {
    FRAME_STACK_BYTES,
    FRAME_INSTRUCTIONS,
    FRAME_SPILLS,  // stores of a register to the stack, folded into another instruction or not
    FRAME_RELOADS, // likewise, loads
    FRAME_MEASURE_COUNT
};

// Where several files compiled the function, each measure is the largest.
struct frame {
    uint32_t function;         // a string of the remark table
    struct remark_place place; // its first line, or REMARK_NOWHERE
    uint64_t measures[FRAME_MEASURE_COUNT];
    // Whether a remark gave the measure. The compiler is silent on a function without spills, so
    // those two are known whenever the stack size is.
    bool known[FRAME_MEASURE_COUNT];
};

struct frames {
    // By function and file. A name has several rows if static functions share it.
    ARRAY(struct frame) rows;
};

void frames_build(struct frames *frames, const struct remark_selection *remarks);
void frames_free(struct frames *frames);

// By topic: whether its remarks have a measure. The caller frees it.
bool *frames_find_topics(const struct remark_table *table);

// The first row of this function, or NULL. Any others follow it.
const struct frame *frames_find(const struct frames *frames, uint32_t function);

// Of each measure, over all files that compiled the function. It has no place.
struct frame frames_largest(const struct frames *frames, uint32_t function);
