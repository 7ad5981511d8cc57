// The encoding of TABLE_SAMPLES. Numbers are ULEB128.
//
//     segment    traits, names, symbols, functions to the end
//     names      count, then each as profile_name_encode writes it
//     symbols    count, then sized texts: the functions of the profiled binary
//     function   frame count, frames, entry count, entries
//     frame      name, offset, discriminator
//     entry      tag byte, [levels closed], offset, [discriminator], name if its type has one,
//                count, [8 bytes of checksum, stamp]
//
// A tag holds the type, which optional fields follow, and how many levels lie between the deepest
// place that an entry could take after the one before and the place that it does take.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/model/sample_tree.h"

// The first two make the kind of a profile. Kinds cannot be added together.
enum sample_trait {
    SAMPLE_PROBES = 1,
    SAMPLE_CONTEXTS = 2,
    SAMPLE_KIND_COUNT = 4,
    SAMPLE_FLOW_SENSITIVE = 4,
    SAMPLE_TRAIT_LIMIT = 8,
};

// A function's key is one frame, or with SAMPLE_CONTEXTS its callers and then itself. The last
// frame has no location.
struct sample_frame {
    uint32_t name, offset, discriminator;
};

struct sample_frames {
    struct sample_frame *items;
    size_t count, capacity;
};

// A segment in the making. Zero-initialise it.
struct sample_segment {
    uint32_t traits;
    uint32_t name_count, symbol_count;
    uint64_t function_count;
    struct buffer names, symbols, functions;
};

// Each returns the index by which frames and entries refer to the name. Names may repeat.
// Text that is a decimal number stands for that GUID, as it does in what LLVM writes.
uint32_t sample_segment_add_name(struct sample_segment *segment, struct bytes text);
uint32_t sample_segment_add_guid(struct sample_segment *segment, uint64_t guid);

void sample_segment_add_symbol(struct sample_segment *segment, struct bytes text);

// The tree need not be sorted.
void sample_segment_add_function(struct sample_segment *segment, const struct sample_frames *key,
                                 const struct sample_tree *tree);

// Appends the finished segment.
void sample_segment_encode(const struct sample_segment *segment, struct buffer *out);

void sample_segment_free(struct sample_segment *segment);

// How a segment's functions become a table's.
struct sample_decoding {
    uint32_t traits;
    const uint32_t *name_ids; // by index in the segment
    size_t name_count;
    uint64_t weight;
    uint32_t position;
};

// Replaces `key` and `tree` with the next function, whose shape is checked.
bool sample_segment_next(struct cursor *c, const struct sample_decoding *decoding,
                         struct sample_frames *key, struct sample_tree *tree);
