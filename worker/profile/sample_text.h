// Parses the text form of a sample profile, a block of lines at a time.
#pragma once

#include "proto/base/hash.h"
#include "proto/base/hash_index.h"
#include "proto/model/profile/sample_segment.h"
#include "proto/model/sharding.h"

enum { SAMPLE_TEXT_BATCH = 32 };

// Zero-initialise it, and set the first three.
struct sample_text {
    struct sample_segment *segment;
    const struct segment_sink *overflow; // takes all segments but the last, if there are several
    struct error *err;
    uint64_t line; // how many have been parsed

    ARRAY(struct fingerprint) names; // numbered as the segment's are
    struct hash_index name_index;
    // A look-up misses the cache twice, so callees' names wait to be looked up together.
    struct waiting_callee {
        struct bytes name;
        struct fingerprint print;
        size_t entry_at;
    } waiting[SAMPLE_TEXT_BATCH];
    size_t waiting_count;

    struct sample_frames key;
    struct sample_tree listed; // the targets or vtables of the line in hand
    ARRAY(uint32_t) last_uses; // by name: its latest place in `listed`
    struct open_node {
        uint32_t entry, attributes;
        uint64_t checksum;
    } open_nodes[SAMPLE_MAX_INLINING + 1]; // the inline stack
    uint32_t open_count;
    uint32_t metadata_indent; // of the metadata that ended a node, or 0
};

// How many zeros must follow the lines, or an unfinished one after them.
enum { SAMPLE_TEXT_PADDING = 8 };

// `lines` ends with a newline.
bool sample_text_parse(struct sample_text *text, struct bytes lines);

void sample_text_free(struct sample_text *text);
