// Pairs the figures that two builds have for their functions.
#pragma once

#include "coordinator/analysis/diff/renames.h"
#include "proto/base/interner.h"
#include "proto/model/pile.h"

// One function's, file's or counter's figure in one build.
struct reading {
    struct bytes name, file; // the file may be empty
    uint32_t line;
    uint64_t value;
    uint64_t extent; // for a share: what it is a share of
};

struct readings {
    struct reading *items;
    size_t count, capacity;
};

// Of one build. Zero-initialise it.
struct function_readings {
    struct interner files; // as they first occur
    struct pile all;
    struct buffer record, stable;
};

// It copies the texts. `depot` may be NULL.
void function_readings_add(struct function_readings *readings, const struct reading *reading,
                           const struct renames *renames, const struct depot *depot);

// Gives each reading once, with its partner or with NULL. Their files last as long as `readings`,
// and their names only for the call.
void function_readings_pair(struct function_readings readings[SIDE_COUNT],
                            void (*take)(void *context, const struct reading *before,
                                         const struct reading *now),
                            void *context);

void function_readings_free(struct function_readings *readings);
