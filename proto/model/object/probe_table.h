// The pseudo probes of a build, and their descriptors. Texts last as long as the table.
#pragma once

#include "proto/model/object/object_source.h"

struct probe_descriptor {
    uint64_t guid;     // hash_md5_low(name)
    uint64_t checksum; // of the control-flow graph: a profile's !CFGChecksum
    struct bytes name;
};

enum probe_type { PROBE_BLOCK, PROBE_INDIRECT_CALL, PROBE_DIRECT_CALL, PROBE_TYPE_LIMIT = 16 };

enum probe_attribute {
    PROBE_RESERVED = 1,
    PROBE_SENTINEL = 2,
    PROBE_HAS_DISCRIMINATOR = 4,
    PROBE_ATTRIBUTE_LIMIT = 8
};

struct probe {
    uint64_t address; // in an object, an offset in the body's section
    uint32_t frame;   // in its file's frames
    uint32_t index, discriminator;
    uint8_t type, attributes;
};

enum { PROBE_MAX_DEPTH = 1000 };

// One function in an inline tree.
struct probe_frame {
    uint64_t guid;
    uint32_t depth;      // 0 at the root, which has no parent or call
    uint32_t parent;     // in its file's frames
    uint32_t call_index; // the parent's probe at which it was inlined
    uint32_t first_probe, probe_count;
};

// A top-level record: the inline tree of one piece of code. One function may head several.
struct probe_body {
    struct bytes section;              // of the code; empty in a linked file
    bool placed;                       // false if no symbol gives its addresses
    uint32_t first_frame, frame_count; // depth first
    uint32_t probe_count;
    uint64_t identity; // the same in an object and in whatever is linked from it
    bool counted;      // once finished: false if another file holds the same
};

struct probe_file {
    struct object_source source;
    ARRAY(struct probe_descriptor) descriptors;
    ARRAY(struct probe_body) bodies;
    ARRAY(struct probe_frame) frames;
    ARRAY(struct probe) probes; // frame by frame; sentinels are left out

    uint64_t content; // not 0 in an outline, which keeps no descriptors and no frames

    // Once finished: how many bodies are not counted, and a file that holds one of them.
    size_t repeated_bodies;
    struct bytes repeat_of;
};

// All but `files` and `descriptors` is filled in when the table is finished.
struct probe_table {
    ARRAY(struct probe_file) files; // by role and path
    // Distinct, by GUID and checksum. A GUID has several only if it was built in several ways.
    ARRAY(struct probe_descriptor) descriptors;
    uint64_t probe_count; // in counted bodies

    struct probe_tally *tally; // see probe_rows.h

    struct object_shards *shards; // set if workers merged it; the files are then outlines
    uint64_t merged_bytes;
    struct id_map descriptor_keys; // until finished
    struct interner strings;
};

// The first descriptor with this GUID, or NULL. Any others with that GUID follow it.
const struct probe_descriptor *probe_table_find(const struct probe_table *table, uint64_t guid);

// The frames from the root's callee down to `frame`. Returns how many: the frame's depth.
size_t probe_inline_chain(const struct probe_file *file, uint32_t frame,
                          const struct probe_frame *chain[PROBE_MAX_DEPTH]);

// The first step of finishing: sorts the files, and finds what is counted.
void probe_table_order_files(struct probe_table *table);

// A segment is one file: its source, and then its content, which starts with the descriptors.
void probe_file_encode(const struct probe_file *file, struct buffer *segment);
void probe_content_encode(const struct probe_file *file, struct buffer *segment);
void probe_descriptors_encode(const struct probe_file *file, struct buffer *segment);

// Into a zeroed file, which is to be freed either way.
bool probe_file_decode(struct cursor *c, const struct origin *origin, struct interner *strings,
                       struct probe_file *file);
void probe_descriptors_decode(struct cursor *c, struct interner *strings, struct probe_file *file);

// A hash of the content, which is never 0.
uint64_t probe_file_content(const struct probe_file *file);

void probe_file_free(struct probe_file *file);
