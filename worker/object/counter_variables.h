// Under -profile-correlate=debug-info, each function's counters are a variable in the DWARF, with
// annotations that stand for its record.
#pragma once

#include "worker/object/counter_map.h"
#include "worker/object/object_file.h"

// Adds to map->functions, from `file` or its separate debug files. Names are copied to `arena`.
void counter_variables_read(struct counter_map *map, struct job *job, struct object_file *file,
                            struct arena *arena, struct error *err);
