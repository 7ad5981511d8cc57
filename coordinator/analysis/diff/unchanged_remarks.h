// Finds stale remarks that fit their object as far as one build can tell: they are the old build's
// to the instruction, while the object's code is plainly not.
#pragma once

#include "coordinator/analysis/diff/roster.h"
#include "coordinator/analysis/remarks/compiles.h"
#include "proto/base/id_map.h"

// Set the first two, and zero the rest.
struct unchanged_remarks {
    const struct build *builds;
    const struct roster *roster;
    bool studied;
    struct id_map functions;                       // by a hash of the name and the file's own name
    ARRAY(struct instruction_counts) instructions; // by id in `functions`
    struct arena arena;
};

// Makes `now` FIT_STALE if so.
void unchanged_remarks_check(struct unchanged_remarks *unchanged, const struct compile *before,
                             struct compile *now);

void unchanged_remarks_free(struct unchanged_remarks *unchanged);
