// The probe table of a build that is too large for the coordinator (object_shards.h). Probes are
// compared only within a file, so each file goes whole to one shard.
#pragma once

#include "proto/model/object/probe_rows.h"

extern const struct sharding probe_sharding;

// What follows an outline's mark and content. Free the file either way.
bool probe_outline_decode(struct cursor *c, const struct origin *origin, struct interner *strings,
                          struct probe_file *file);
