// Every table of one build, as all stages after the merge see it: finished, and read-only.
#pragma once

#include "coordinator/names/file_names.h"
#include "proto/model/problem_table.h"

// Of all remarks, in whichever partition they are. A partition knows only which are 0.
enum census {
    CENSUS_ROWS,
    CENSUS_UNLOCATED,
    CENSUS_RECORDED,
    CENSUS_ESTIMATED,
    CENSUS_HOT,
    CENSUS_COUNT
};

enum profile_fit { PROFILE_NOT_ASKED, PROFILE_FITS, PROFILE_MISSES };

struct dataset {
    // Each of the type that its id names; never NULL, but may be empty.
    const void *tables[TABLE_COUNT];
    // NULL unless the remarks are split. Then a partition has just its own, and the coordinator all
    // other tables.
    struct board *board;
    // NULL unless some rows are in the work folder. Then so is any long list that is made of them.
    const struct depot *depot;
    const struct blocks *blocks; // of those remarks; needed for a report or a snapshot

    // The rest is zero until it is enriched.
    const struct file_names *files;
    const struct dataset *as_read;
    const struct declarations *declarations;
    uint64_t census[CENSUS_COUNT];
    enum profile_fit profile_fit; // whether a function with remarks ran, by the profile
    // By remark, if hotness is from a recording: the part that lay in its function's own code, and
    // not in a copy of it inlined elsewhere. Otherwise NULL.
    const uint64_t *out_of_line_samples;
};
