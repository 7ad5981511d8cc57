// The steps of pipeline.c that keep a run within --memory.
#pragma once

#include "coordinator/cli/pipeline.h"

// About the memory that one takes while its build is held whole.
enum { WEIGHT_PER_REMARK = 256 };

uint64_t pipeline_room_of_a_pile(const struct pipeline *pipeline);

// Once the inputs are found.
void pipeline_allow_spilling(struct pipeline *pipeline, unsigned parts); // of which remarks get one
void pipeline_keep_digests(struct pipeline *pipeline);
void pipeline_allow_sharding(struct pipeline *pipeline, const struct pipeline_request *request);

// Once they are read.
void pipeline_allow_reducing(struct pipeline *pipeline);

// Finishes the tables. The workers merge those that were spilled, and keep the remarks. False after
// a complaint.
bool pipeline_order(struct pipeline *pipeline, bool keep_workers);

// How many may pack a snapshot at once.
unsigned pipeline_packing_threads(const struct pipeline *pipeline);

void pipeline_warn_of_memory(const struct pipeline *pipeline);
