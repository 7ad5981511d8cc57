// The encoding of TABLE_SAMPLES. Numbers are ULEB128, or little-endian where a width is given.
//
//     segment    functions, SAMPLE_PADDING bytes, traits, names, symbols, 8: the functions' size
//     names      count, then each as profile_name_encode writes it
//     symbols    count, then sized texts: the functions of the profiled binary
//     function   frame count, frames, 4: entry count, entries, metadata count, metadata
//     frame      name, offset, discriminator
//     entry      4: head, [4: discriminator], [4: name, if its type has one], 0, 2, 4 or 8: count
//     metadata   the index of a node, 8: checksum, stamp; of two for one node, the later counts
//
// A night has many millions of entries, so their head says how wide each field is: they are then
// written and read without a branch, which is twice as fast as ULEB128.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/word.h"
#include "proto/model/profile/sample_tree.h"

// The first two make the kind of a profile. Kinds cannot be added together.
enum sample_trait {
    SAMPLE_PROBES = 1,
    SAMPLE_CONTEXTS = 2,
    SAMPLE_KIND_COUNT = 4,
    SAMPLE_FLOW_SENSITIVE = 4,
    SAMPLE_SILENT_ON_FLOW = 8, // to LLVM, extbinary without the mark does not deny it
    SAMPLE_PLACED = 16, // rows of an unfinished table, not an input: their stamps have positions
    SAMPLE_TRAIT_LIMIT = 32,
};

// An entry's head is the upper half of its key, with these in the bits that a key leaves clear.
enum { HEAD_DISCRIMINATOR_SHIFT = 19, HEAD_COUNT_CODE_SHIFT = 30 };

enum { SAMPLE_PADDING = 20 }; // the size of the largest entry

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

    // Of the function in hand.
    size_t function_at, entries_at; // in `functions`; the second is 0 if there is none
    uint32_t entry_count, metadata_count;
    struct buffer metadata;
};

// Each returns the index by which frames and entries refer to the name. Names may repeat.
// Text that is a decimal number stands for that GUID, as it does in what LLVM writes.
uint32_t sample_segment_add_name(struct sample_segment *segment, struct bytes text);
uint32_t sample_segment_add_guid(struct sample_segment *segment, uint64_t guid);

void sample_segment_add_symbol(struct sample_segment *segment, struct bytes text);

// Ends the function in hand, and starts another. Its entries follow in depth-first order, starting
// with the root and its head. Siblings need no order, and may repeat.
void sample_segment_begin_function(struct sample_segment *segment, const struct sample_frames *key);

// Takes the function in hand out again.
void sample_segment_cancel_function(struct sample_segment *segment);

static inline size_t sample_count_width(uint32_t code)
{
    return (size_t)1 << code & ~(size_t)1;
}

// Writes an entry at `at`, where there must be SAMPLE_PADDING bytes of room, and returns its end.
// `name` counts only for a type that has one.
__attribute__((always_inline)) static inline char *sample_entry_put(char *at, uint32_t depth,
                                                                    enum sample_type type,
                                                                    uint64_t location,
                                                                    uint32_t name, uint64_t count)
{
    uint32_t discriminator = (uint32_t)location;
    uint32_t code = (uint32_t)(count > 0) + (count > UINT16_MAX) + (count > UINT32_MAX);
    uint32_t head = (uint32_t)(sample_key(depth, type, location) >> 32) |
                    (uint32_t)(discriminator > 0) << HEAD_DISCRIMINATOR_SHIFT |
                    code << HEAD_COUNT_CODE_SHIFT;
    word_store(at, (uint64_t)discriminator << 32 | head);
    at += sizeof head + (discriminator ? sizeof discriminator : 0);
    word_store(at, name);
    at += sample_type_has_name(type) * sizeof name;
    word_store(at, count);
    return at + sample_count_width(code);
}

// The same at the end of the function in hand. Returns the entry's index there.
__attribute__((always_inline)) static inline uint32_t
sample_segment_add_entry(struct sample_segment *segment, uint32_t depth, enum sample_type type,
                         uint64_t location, uint32_t name, uint64_t count)
{
    struct buffer *out = &segment->functions;
    char *end =
        sample_entry_put(buffer_reserve(out, SAMPLE_PADDING), depth, type, location, name, count);
    out->size = (size_t)(end - out->data);
    return segment->entry_count++;
}

// For the entry that was added when `functions` had the size `entry_at`.
static inline void sample_segment_set_name(struct sample_segment *segment, size_t entry_at,
                                           uint32_t name)
{
    char *head = segment->functions.data + entry_at;
    size_t fields = 1 + (word_load(head) >> HEAD_DISCRIMINATOR_SHIFT & 1);
    name = htole32(name);
    memcpy(head + fields * sizeof name, &name, sizeof name);
}

void sample_segment_add_metadata(struct sample_segment *segment, uint32_t node, uint64_t checksum,
                                 uint32_t stamp);

// Ends the segment, and returns its encoding, which lasts until it is freed. To go on with another
// that has the same names, empty `functions`.
struct bytes sample_segment_finish(struct sample_segment *segment);

void sample_segment_free(struct sample_segment *segment);

// How a segment's functions become a table's.
struct sample_decoding {
    uint32_t traits;
    const uint32_t *name_ids; // by index in the segment
    size_t name_count;
    uint64_t weight;
    uint32_t position;
    struct sample_tree wanted_next; // to fetch into the cache meanwhile; it is never read
};

// Leaves `c` at the traits, and returns a cursor over the functions.
struct cursor sample_segment_split(struct cursor *c);

void sample_key_encode(const struct sample_frames *key, struct buffer *out);
bool sample_key_decode(struct cursor *c, const struct sample_decoding *decoding,
                       struct sample_frames *key);

// A function is its key, and then this. Replaces `tree`, whose shape is checked. With `scratch` it
// sorts the tree. `c` is from sample_segment_split.
bool sample_tree_decode(struct cursor *c, const struct sample_decoding *decoding,
                        const struct sample_frames *key, struct sample_tree *tree,
                        struct sample_scratch *scratch);
