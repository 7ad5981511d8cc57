// From places in a program's file to functions, lines and stacks of inlined calls.
#pragma once

#include "proto/base/interner.h"
#include "worker/job.h"
#include "worker/object/object_file.h"

#define SCOPE_NONE UINT32_MAX

// Code that is inlined more deeply counts as its caller's.
enum { SYMBOLIZER_MOST_NESTING = 1000 };

// Texts are ids in `strings`.
struct source_spot {
    uint32_t scope; // the function, or inlined copy of one, that it lies in; or SCOPE_NONE
    uint32_t file, line;
    uint32_t discriminator; // as clang reads it in a sample profile
};

struct code_scope {
    uint32_t function, first_line;
    struct source_spot call; // in no scope, unless it is inlined
};

struct code_place {
    uint64_t offset; // in the file
    uint32_t symbol;
    struct source_spot spot;
};

// Zero all but the first.
struct symbolizer {
    struct interner *strings; // whose first is the empty text
    bool symbols_only;
    ARRAY(struct code_scope) scopes;
};

// Fills in the places, which have their offsets. What cannot be known stays empty, also after an
// error.
void symbolize(struct symbolizer *symbolizer, struct job *job, struct object_file *file,
               struct code_place *places, size_t count, struct error *err);
