// The inputs of `profdata merge`, in llvm-profdata's order: the operands, then each
// --weighted-input, then the lines of --input-files. Zero-initialise it.
#pragma once

#include "coordinator/console/options.h"
#include "proto/base/array.h"
#include "proto/base/buffer.h"

struct weighted_inputs {
    struct text_list paths;
    ARRAY(uint64_t) weights;
    struct arena arena;
};

void weighted_inputs_add(struct weighted_inputs *inputs, struct bytes path, uint64_t weight);

// "WEIGHT,PATH".
bool weighted_inputs_parse(struct weighted_inputs *inputs, struct bytes text, struct error *err);

// A file with "[WEIGHT,]PATH" on each line; "-" is standard input.
bool weighted_inputs_load(struct weighted_inputs *inputs, const char *list, struct error *err);

// Prints "WEIGHT,PATH" for each file, those in folders too. False after a complaint.
bool weighted_inputs_print(const struct weighted_inputs *inputs);

void weighted_inputs_free(struct weighted_inputs *inputs);

// The lines of a list that a flag names, less blank ones and # comments; "-" is standard input.
struct list_lines {
    struct buffer content;
    struct bytes rest;
    uint64_t number; // of the latest line
};

// The caller frees `content`, even if this fails.
bool list_lines_open(struct list_lines *lines, const char *path, struct error *err);
bool list_lines_next(struct list_lines *lines, struct bytes *line);
