// Holds each object against the remarks, and says whether it was optimized.
//
// A compiler cache restores an object without its remarks, which leaves none, or an earlier
// compile's. File times would tell, but copying or unpacking a tree changes those. So this goes by
// content: clang reports on every function that it emits, at its first line.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/object/location_table.h"
#include "proto/model/provenance_table.h"

enum remark_fit {
    FIT_NO_DOUBT, // they fit, or nothing tells
    FIT_NO_REMARKS,
    FIT_STALE,
};

struct compile {
    const struct location_unit *unit;
    struct bytes path; // of its source
    unsigned traits;   // unit_trait bits; where one file is compiled in several ways, those of all
    enum remark_fit fit;
    // For FIT_STALE: a function, and what is wrong with it.
    struct bytes function;
    const char *misfit;
};

struct compiles {
    ARRAY(struct compile) rows; // one for each counted unit
    size_t held;                // how many could be held against the remarks
    struct arena arena;
};

// In a build that is split, this comes before the meeting that precedes the check.
void compiles_send(const struct dataset *dataset);

void compiles_check(struct compiles *compiles, const struct dataset *dataset);

// The same in steps, for a caller who knows the functions that code generation spoke of. Leave
// those out if no remark is cold: a hotness threshold drops cold functions. The check is NULL
// without objects, and the last step takes that too.
struct compile_check *compiles_begin(struct compiles *compiles, const struct dataset *dataset);
void compiles_note_code(struct compile_check *check, struct bytes name, struct bytes path,
                        uint32_t line);
void compiles_finish(struct compile_check *check);

void compiles_free(struct compiles *compiles);
