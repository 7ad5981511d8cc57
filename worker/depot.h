// A worker's way to the run's work folder: directly if it may write there, and otherwise through
// the coordinator.
#pragma once

#include "proto/model/parcel.h"
#include "worker/link.h"

struct worker_depot {
    struct link *link;
    const char *folder; // NULL unless it is within reach

    // Of the attempt in hand.
    bool gathers; // small parcels into one write, until worker_depot_flush
    struct buffer gathered;
    const struct parcels *expected; // read ahead when the first is loaded; or NULL
    uint64_t file_size;
    struct parcels stored;
    uint64_t loaded_bytes, fetched_bytes;
};

// Begins an attempt.
struct depot worker_depot_open(struct worker_depot *own, struct error *err);
void worker_depot_flush(struct worker_depot *own, struct error *err);
void worker_depot_close(struct worker_depot *own);
