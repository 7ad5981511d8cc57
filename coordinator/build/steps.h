// What a wrapped build leaves: a folder for each command of a compiler, with its remarks, a copy of
// its output, and a note on where it ran.
#pragma once

#include "coordinator/build/compile_line.h"
#include "proto/base/interner.h"
#include "proto/model/input.h"
#include "proto/model/surroundings.h"

// For the wrapper, once the compiler has succeeded.
bool step_save(const char *step, const char *program, const char *folder,
               const struct compile_line *line, struct error *err);

struct step_note {
    const char *program, *folder, *output; // the last two as the build saw them, and absolute
    struct text_list sources;
    bool optimizes, links;
};

// Zero all but the first two.
struct steps {
    struct surroundings tree; // the checkout and its copy
    const char *outputs;      // if not NULL, a folder that stands for "/" in the steps' outputs
    struct interner folders;
    ARRAY(struct step_note) notes; // by id in `folders`
    size_t compiles, optimized;
    struct arena arena;
};

// Removes the steps that did not finish, and those whose files the build has deleted, as it does a
// configure script's probes.
void steps_load(struct steps *steps, const char *folder);
void steps_free(struct steps *steps);
// The compiler of the first step that is one of that kind; or NULL.
const char *steps_program(const struct steps *steps, enum compiler compiler);
// For discovery_request, whose context is the steps.
void steps_describe(const void *context, struct input *input, struct surroundings *surroundings,
                    struct arena *arena);
