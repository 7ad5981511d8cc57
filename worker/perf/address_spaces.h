// What each process had mapped, at any moment of a recording. Each CPU writes its records by
// itself, so a sample may well stand before the mapping that it is in: all changes are gathered
// first, and samples are looked up afterwards.
#pragma once

#include "worker/perf/perf_file.h"

// A file as some process mapped it. The same path may stand for several builds.
struct mapped_file {
    struct bytes path, build_id;
};

// A space is the last change that led to it: a mapping, on top of the space before.
struct space_change {
    uint64_t time;
    uint32_t process;
    uint32_t parent;  // of a fork
    uint32_t earlier; // the space before, or SPACE_NONE
    uint32_t file;    // SPACE_NONE for a fork
    uint64_t start, size, offset;
};

#define SPACE_NONE UINT32_MAX

// Zero-initialise it.
struct address_spaces {
    ARRAY(struct space_change) changes; // once settled: by process, then by time
    ARRAY(struct mapped_file) files;
    struct interner file_keys;
    uint32_t last_space;
    struct recent_page *recent;
    uint64_t steps_left;
};

// Passes over a record of any other kind.
void address_spaces_take(struct address_spaces *spaces, struct perf_record *record, uint64_t time,
                         struct arena *arena);
void address_spaces_settle(struct address_spaces *spaces);
void address_spaces_free(struct address_spaces *spaces);

uint32_t address_space_of(struct address_spaces *spaces, uint32_t process, uint64_t time);
// NULL if nothing is mapped there, and on an error.
const struct space_change *address_space_find(struct address_spaces *spaces, uint32_t space,
                                              uint64_t address, struct error *err);
