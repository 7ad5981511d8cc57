// The workers' part in ranking the misses of a build that is split. Each task has one bucket:
//
//     sites    of the partitions' misses, by site. It passes on groups, with their best sites
//     groups   of those, by group. It passes on the best, among which the coordinator chooses
//
// So one group may have most of the misses, and still no process holds them.
#pragma once

#include "proto/model/parcel.h"

void speed_run_sites(struct reduction *task);
void speed_run_groups(struct reduction *task);
