// Says which files hold code that another input has too, such as a program beside its objects.
#pragma once

#include "proto/model/object/location_table.h"
#include "proto/model/object/probe_table.h"
#include "proto/model/problem_table.h"

// Each adds a skipped row to the problems for every such file.
void object_repeats_list_units(const struct location_table *table, struct problem_table *problems);
void object_repeats_list_probes(const struct probe_table *table, struct problem_table *problems);
