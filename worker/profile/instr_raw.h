// A .profraw file is a dump of a program's counters, in its own byte order and pointer size.
#pragma once

#include "worker/profile/instr_file.h"

enum {
    RAW_OLDEST = 8,
    RAW_WITH_BITMAPS = 9,
    RAW_WITH_VTABLES = 10,
    RAW_WITH_UNIFORMITY = 11,
    RAW_NEWEST = 11,
};

// Where a function or a vtable lay in the profiled program.
struct placement {
    uint64_t address, size, guid;
};

struct placements {
    struct placement *items;
    size_t count, capacity;
};

// One of the profiles that a file holds end to end.
struct raw_profile {
    struct instr_file *file;
    size_t pointer_size;
    uint32_t version;
    size_t value_kinds, record_size, vtable_size;
    uint64_t counters_delta, bitmap_delta;
    struct cursor records, counters, bitmap, names, vtables, vtable_names;
    const struct counter_map *program; // if the records and names are there, not in the profile

    uint64_t room; // for counters and bitmaps, which records may share but not without end
    uint32_t next_name;
    struct id_map counter_addresses; // of the records from the program
    uint64_t *words;                 // all the counters, unless they are bytes
    bool has_large_counts;
    struct placements function_places, vtable_places;
    struct id_map targets;             // the addresses that were called indirectly
    ARRAY(struct instr_value *) calls; // each holds an id in `targets`, until all are known
};

// Finds every part before the values, and leaves `c` at those, with its byte order set.
bool instr_raw_read_header(struct raw_profile *raw, struct cursor *c);
