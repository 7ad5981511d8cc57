// The hotness of things that several misses may each give, wholly or in part. The order in which
// they come makes no difference. Zero-initialise it.
#pragma once

#include "proto/base/id_map.h"

struct heat_tally {
    struct id_map ids, part_ids;
    ARRAY(uint64_t) totals, sums; // by id in `ids`; the second is of the parts
    ARRAY(uint64_t) parts;        // by id in `part_ids`
};

// The thing's hotness is its largest, or the sum of the largest in each host that is not 0. Returns
// by how much this call raised that.
uint64_t heat_tally_add(struct heat_tally *tally, uint64_t key, uint64_t host, uint64_t hotness);

void heat_tally_free(struct heat_tally *tally);
