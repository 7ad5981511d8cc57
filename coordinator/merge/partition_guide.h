// Which partitions of a snapshot may hold what. The guide comes in parts, of which a question reads
// few. Their labels say what they have:
//
//     hotness   each partition's hottest remark
//     files     some of the source files, each with the partitions that have remarks in it
//     names     the same few bytes of each partition's *sketch*, which has a bit for the runs of
//               four characters in its functions' names
#pragma once

#include "coordinator/merge/partition.h"
#include "coordinator/merge/snapshot.h"
#include "proto/base/cursor.h"

enum { GUIDE_VERSION = 2, GUIDE_SHORTEST_WORD = 4, SKETCH_BITS_LOG = 15 };
enum { SKETCH_SIZE = (1 << SKETCH_BITS_LOG) / 8 };

#define GUIDE_HOTNESS "hotness"
#define GUIDE_FILES "files"
#define GUIDE_NAMES "names"

// `run` is the last four characters, the latest in its lowest byte.
static inline uint32_t sketch_bit(uint32_t run)
{
    return run * UINT32_C(0x9E3779B1) >> (32 - SKETCH_BITS_LOG);
}

// What one partition adds to the guide.
void guide_entry_encode(const struct partition_rows *rows, struct buffer *out);

struct guide_listing {
    size_t next;         // one more than the last partition in `steps`
    struct buffer steps; // from each partition to the next
};

// Zero-initialise it.
struct guide {
    struct buffer hotness;
    ARRAY(uint8_t *) sketches;            // by partition
    struct interner files;                // a path and its spelling, each sized
    ARRAY(struct guide_listing) listings; // by id in `files`
};

// Takes the next partition's entry.
void guide_add(struct guide *guide, struct cursor *entry);
void guide_free(struct guide *guide);

size_t guide_part_count(const struct guide *guide);

// Returns its label.
const char *guide_encode_part(const struct guide *guide, size_t part, struct buffer *out);

// Reading a snapshot's guide (guide_reader.c). Damage is noted in the snapshot, and rules nothing
// out.

struct guide_file {
    struct bytes path, spelled; // both are empty for the remarks that have no place
};

struct guide_reader {
    struct snapshot *snapshot;
    size_t partitions;
    ARRAY(size_t) hotness, files, names; // parts; none if the guide is of version 1
    struct buffer *sketches;             // by part of `names`, once it is read
};

void guide_reader_open(struct guide_reader *reader, struct snapshot *snapshot);
void guide_reader_close(struct guide_reader *reader);

// Clears the marks, if any, of partitions with no remark that hot. Returns the hottest of all.
uint64_t guide_keep_hot(const struct guide_reader *reader, uint64_t least, bool *marks);

// Clears the marks of partitions in which no linkage name contains the word.
void guide_keep_named(struct guide_reader *reader, struct bytes word, bool *marks);

// Asks about each file of one of `files`, and marks the partitions of those that are wanted. False
// if it is damaged. It may run for several parts at once.
bool guide_mark_files(const struct guide_reader *reader, size_t part,
                      bool (*wants)(void *context, struct guide_file file), void *context,
                      _Atomic bool *marks);
