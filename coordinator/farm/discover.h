// Finds the inputs under the paths that the user gave, and what kind each is.
#pragma once

#include "coordinator/console/options.h"
#include "coordinator/merge/table_set.h"
#include "proto/base/roots.h"
#include "proto/model/surroundings.h"

#define KIND_BIT(kind) (1U << (kind))

struct discovery_request {
    struct text_list paths;
    const uint64_t *weights; // one for each path, or NULL
    uint32_t kinds;          // KIND_BITs besides snapshots; 0 for everything
    enum input_kind fallback;
    const uint32_t *options; // by kind
    bool keep_repeats, every_file, directory_order;
    // Says where an input was made, and may set its `shown`; or NULL.
    void (*describe)(const void *context, struct input *input, struct surroundings *surroundings,
                     struct arena *arena);
    const void *context;
    unsigned threads;
    const struct roots *roots; // if not NULL, nothing outside them is opened
};

// What tells a file from those that other machines have.
struct file_marks {
    uint64_t stamp;    // see stamp.h
    uint64_t likeness; // of its name, size, modification time and first bytes; a copy has the same
};

struct discovery {
    ARRAY(struct input) inputs;     // for workers: by kind, position and part
    ARRAY(struct file_marks) marks; // by input
    ARRAY(struct input) snapshots;
    uint32_t file_count; // the next free position
    struct arena arena;
};

// What cannot be read becomes a problem in `dataset`.
void discover(struct discovery *found, const struct discovery_request *request,
              struct table_set *merged);

// A guess from the files' sizes at how many unique remarks they hold.
uint64_t discovery_likely_remarks(const struct discovery *found);

void discovery_free(struct discovery *found);
