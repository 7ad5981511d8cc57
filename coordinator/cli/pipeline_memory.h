// The steps of pipeline.c that keep a run within --memory.
#pragma once

#include "coordinator/cli/pipeline.h"

// About the memory that one takes while its build is held whole.
enum { WEIGHT_PER_REMARK = 256 };

// Once the inputs are found.
void pipeline_allow_spilling(struct pipeline *pipeline);

// Once they are read.
void pipeline_allow_reducing(struct pipeline *pipeline);

// Finishes the tables, and leaves the remarks to the workers if they were spilled. False after a
// complaint.
bool pipeline_order(struct pipeline *pipeline, bool keep_workers);

void pipeline_warn_of_memory(const struct pipeline *pipeline);
