// Where loops end. A remark on a loop names only its first line, but its time is spent on all of
// them; the source's indentation tells which those are.
#pragma once

#include "coordinator/sources/sources.h"
#include "proto/model/profile/recording_table.h"

// Appends a FACT_LOOP for each loop of several lines that has samples.
void loop_lines_record(struct source_finder *finder, const struct recording_table *recordings,
                       struct buffer *segment);
