// The heat of one event of the perf recordings. Its counts are weighed as event_weigh does.
#pragma once

#include "coordinator/analysis/enrich/profile_heat.h"
#include "proto/model/profile/recording_table.h"

void profile_heat_from_recording(struct profile_heat *heat, const struct dataset *dataset,
                                 const struct recorded_events *events, size_t event);

// By string of the recordings: what reports call the file of that name. The caller frees it.
struct bytes *recording_name_files(const struct dataset *dataset);
