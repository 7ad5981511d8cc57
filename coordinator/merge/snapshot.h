// Reads results.optmill, of any version: all of it, or the parts that a question needs.
#pragma once

#include "coordinator/merge/table_set.h"

struct snapshot_part {
    uint64_t offset, size; // of its head and body
    // From the index; empty without one.
    struct bytes name;
    struct bytes label;   // of a partition: the first of its functions
    struct error *damage; // once it was found to be of no use
};

struct snapshot {
    const struct input *input;
    ARRAY(struct snapshot_part) parts;
    bool indexed;
    struct error index_damage; // set if the parts had to be found without it

    int fd;
    uint64_t size;
    struct buffer content; // all of a file that is compressed, or has version 1
    bool has_heads;        // its parts have; version 1 has one checksum for all
    struct buffer index;
};

// False if none of it can be read. Call snapshot_close either way.
bool snapshot_open(struct snapshot *snapshot, const struct input *input, struct error *err);
void snapshot_close(struct snapshot *snapshot);

// Whether all checksums hold.
bool snapshot_is_whole(struct snapshot *snapshot, struct error *err);

static inline bool snapshot_part_is(const struct snapshot *snapshot, size_t part, const char *name)
{
    return part < snapshot->parts.count &&
           bytes_equal(snapshot->parts.items[part].name, bytes_of(name));
}

// What snapshot_unpack does, for a copy of the part in another process.
bool snapshot_unpack_copy(struct bytes copy, const char *name, uint32_t version,
                          struct buffer *plain, struct error *err);

// The next four note in the part why they fail. Each may run for several parts at once.

// Unpacks a part that must have this name and be of this version or an earlier one.
bool snapshot_unpack(struct snapshot *snapshot, size_t part, const char *name, uint32_t version,
                     struct buffer *plain);

// Appends the part, still packed, for cursor_sized. It is empty if it is damaged.
bool snapshot_copy_part(struct snapshot *snapshot, size_t part, struct buffer *out);

// For a part that unpacks, but cannot be decoded.
void snapshot_note_damage(struct snapshot *snapshot, size_t number, const struct error *cause);

// Does nothing but check a part that is no table's.
void snapshot_merge_part(struct snapshot *snapshot, size_t part, struct table_set *merged);

void snapshot_merge_all(struct snapshot *snapshot, struct table_set *merged, unsigned threads);

// Adds what was found damaged to the table of problems. False if that is all there was.
bool snapshot_report_damage(const struct snapshot *snapshot, struct table_set *merged);
