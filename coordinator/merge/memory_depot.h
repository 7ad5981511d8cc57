// A depot for a task that runs in the coordinator itself.
#pragma once

#include "proto/base/arena.h"
#include "proto/model/parcel.h"

// It must not move.
struct memory_depot {
    ARRAY(struct bytes) contents; // by a parcel's file
    struct parcels stored;
    struct arena arena;
    struct error err;
};

struct depot memory_depot_open(struct memory_depot *own);
void memory_depot_close(struct memory_depot *own);
