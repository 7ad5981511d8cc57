// The layouts of the sheets about profiles.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/model/profile/sample_segment.h"

#define PROFILE_KINDS_SHEET "profile_kinds"

struct profile_sheets {
    struct sheet *kinds, *warnings, *functions, *lines, *contexts, *stale, *cutoffs;
    struct sheet *flames[SAMPLE_KIND_COUNT];
    struct sheet *recorded_flame, *binaries, *recorded_places;
};

// Adds them all, empty.
struct profile_sheets profile_sheets_add(struct sheet_list *list);
