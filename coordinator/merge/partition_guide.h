// What each partition of a snapshot holds, in so few bytes that a question can read it for all of
// them: its source files, its hottest remark, and a sketch of its functions' names.
#pragma once

#include "coordinator/merge/partition.h"
#include "proto/base/cursor.h"

// The sketch knows of each run of this many characters in a name.
enum { GUIDE_SHORTEST_WORD = 4 };

struct guide_file {
    struct bytes path, spelled; // both are empty for the remarks that have no place
};

// Zero-initialise it. Texts are borrowed.
struct guide_entry {
    uint64_t hottest;
    struct bytes sketch;
    ARRAY(struct guide_file) files;
};

void guide_entry_encode(const struct partition_rows *rows, struct buffer *out);

// May be called again on one entry. The caller frees `files`.
bool guide_entry_decode(struct cursor *c, struct guide_entry *entry);

// False only if no linkage name of the partition's functions contains the word.
bool guide_entry_may_name(const struct guide_entry *entry, struct bytes word);
