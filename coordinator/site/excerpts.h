// A few lines of the old source beside the same few of the new.
#pragma once

#include "coordinator/analysis/diff/comparison.h"

struct source_text {
    struct buffer content;
    ARRAY(struct bytes) lines;
};

// Reads each file once. Set `builds` and zero the rest.
struct excerpts {
    const struct build *builds;
    struct interner names[SIDE_COUNT];
    ARRAY(struct source_text) texts[SIDE_COUNT]; // by id in `names`
};

struct excerpt_side {
    struct bytes file;
    uint32_t line;
    struct bytes message; // shown under the line, unless it is empty
    const char *tone;     // its class
};

// `following` is how many lines to show after the line itself.
void excerpts_add(struct excerpts *excerpts, const struct excerpt_side sides[SIDE_COUNT],
                  unsigned following, struct buffer *out);
void excerpts_free(struct excerpts *excerpts);
