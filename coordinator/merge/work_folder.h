// Where partitions go when they outgrow memory: a folder of this run's own, made when it is first
// needed, and removed at the end or on a signal.
#pragma once

#include "coordinator/console/interrupt.h"
#include "proto/model/parcel.h"

struct work_folder {
    const char *parent;
    struct interrupt *interrupt;
    pthread_mutex_t lock;     // guards all below, and the depot's error
    char *_Atomic path;       // absolute; NULL until it is made
    uint64_t file, file_size; // the one that the coordinator adds to
    uint64_t size_of_runs;
    struct depot depot; // any thread may store
    struct error err;

    // Removing a gigabyte takes up to a second, which the workers should not wait for.
    ARRAY(uint64_t) doomed;
    pthread_t sweeper;
    bool has_sweeper, sweeps;
};

// `parent` may be NULL. Call it before workers start, so that a signal ends them first.
void work_folder_open(struct work_folder *work, const char *parent, struct interrupt *interrupt);
void work_folder_close(struct work_folder *work);

// Gives its room back early. Nothing may be stored or loaded afterwards.
void work_folder_empty(struct work_folder *work);

// Has what is stored from now on go to a new file.
void work_folder_begin_file(struct work_folder *work);

void work_folder_remove_file(struct work_folder *work, uint64_t file);

// Has these parcels' files removed soon, with all else that is in them.
void work_folder_drop(struct work_folder *work, const struct parcels *parcels);
