// Which files a profile table was merged from, so that a message can name them. It is no part of a
// table's content: snapshots and reports leave it out. Zero-initialise it.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/id_map.h"
#include "proto/model/input.h"

struct profile_input {
    const char *path;
    uint32_t position;
    uint64_t weight;
};

struct profile_inputs {
    ARRAY(struct profile_input) files; // in order of arrival
    struct id_map positions;
    struct arena arena;
};

void profile_inputs_add(struct profile_inputs *inputs, const struct input *input);

// The path of the file at `position`, or a phrase that stands in for it.
const char *profile_inputs_path(const struct profile_inputs *inputs, uint32_t position);

void profile_inputs_free(struct profile_inputs *inputs);
