// Gathers the counters and timers of one input into blocks, and sends them.
#pragma once

#include "proto/base/id_map.h"
#include "proto/model/compile/stat_table.h"
#include "worker/job.h"

// A block being filled. Rows of one name are added up as they come.
struct open_block {
    struct stat_block block;
    struct stat_table rows; // its strings and rows; no blocks
    struct id_map keys;     // a row's group and name
};

// Set `job` and zero the rest.
struct stat_collector {
    struct job *job;
    struct stat_table counters, timers; // closed blocks that are not yet sent
    uint64_t blocks, compile;

    // The JSON object being read: counters, and timers by the table that text would print.
    struct open_block json_counters;
    struct interner json_table_names;
    ARRAY(struct open_block) json_timers;
};

void open_block_start(struct open_block *open, enum stat_form form, size_t width);

// Adds one printed row. `values` has the block's width.
void open_block_add(struct open_block *open, struct bytes group, struct bytes name,
                    const uint64_t *values);

// Leaves the block empty.
void open_block_free(struct open_block *open);

// Takes the block's content, and leaves it empty.
void stat_collector_add(struct stat_collector *collector, struct open_block *open);

// Takes a member of a statistics object. False if LLVM would not write it.
bool stat_collector_add_pair(struct stat_collector *collector, struct bytes key,
                             struct bytes number);
void stat_collector_end_object(struct stat_collector *collector);

// Sends the closed blocks.
void stat_collector_send(struct stat_collector *collector);

// Drops whatever was not sent.
void stat_collector_free(struct stat_collector *collector);
