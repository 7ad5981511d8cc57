// Whose the counters are in a raw profile that names no functions. A program that was built with
// -profile-correlate keeps that in sections that are not loaded, or in its debug information.
#pragma once

#include "proto/base/array.h"
#include "worker/job.h"

struct counted_function {
    struct bytes name;
    uint64_t hash;
    uint64_t address; // of its counters
    uint64_t counter_count;
    uint64_t bitmap_address, bitmap_bits; // from clang 23 on
};

struct counter_map {
    const char *path;
    struct bytes id; // may be empty
    uint64_t counters_address, counters_size, bitmap_address;

    bool is_loaded;
    struct error damage;
    // Either the records and the names, laid out as in a raw profile,
    struct bytes records, names;
    // or what the debug information says.
    ARRAY(struct counted_function) functions;
};

// Of the programs in a job's surroundings. Each is read at most once. Zero-initialise it.
struct counter_maps {
    bool are_listed;
    ARRAY(struct counter_map) maps;
    struct arena arena;
};

// What a profile says of the program that wrote it.
struct counter_owner {
    const struct bytes *ids;
    size_t id_count;
    uint64_t counters_size;
};

// NULL, with `err` set, unless one of the programs is the owner.
const struct counter_map *counter_maps_find(struct counter_maps *maps, struct job *job,
                                            struct counter_owner owner, struct error *err);

void counter_maps_free(struct counter_maps *maps);
