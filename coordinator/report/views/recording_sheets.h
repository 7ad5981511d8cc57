// The sheets that only perf recordings fill.
#pragma once

#include "coordinator/merge/dataset.h"
#include "coordinator/report/views/profile_sheets.h"
#include "proto/model/profile/recording_table.h"

void recording_sheets_fill(const struct profile_sheets *sheets, const struct dataset *dataset,
                           const struct recorded_events *events);
