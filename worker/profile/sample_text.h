// Parses the text form of a sample profile, a block of lines at a time.
#pragma once

#include "proto/base/interner.h"
#include "proto/model/sample_segment.h"

// Zero-initialise it, and set `segment` and `err`.
struct sample_text {
    struct sample_segment *segment;
    struct error *err;
    uint64_t line; // how many have been parsed

    struct interner names;     // numbered as the segment's are
    ARRAY(uint32_t) last_uses; // by name: its latest entry as a target or vtable
    struct sample_frames key;  // of the function in hand
    struct sample_tree tree;
    uint32_t open_nodes[SAMPLE_MAX_INLINING + 1]; // the entry of each node on the inline stack
    uint32_t open_count;
    uint32_t metadata_indent; // of the metadata that ended a node, or 0
};

// How many bytes must be readable after the lines.
enum { SAMPLE_TEXT_PADDING = 8 };

// `lines` ends with a newline.
bool sample_text_parse(struct sample_text *text, struct bytes lines);

// Adds the last function to the segment.
void sample_text_finish(struct sample_text *text);

void sample_text_free(struct sample_text *text);
