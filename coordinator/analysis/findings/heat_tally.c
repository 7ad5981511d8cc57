#include "coordinator/analysis/findings/heat_tally.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"

uint64_t heat_tally_add(struct heat_tally *tally, uint64_t key, uint64_t host, uint64_t hotness)
{
    uint32_t id = id_map_add(&tally->ids, key);
    if (id == tally->totals.count) {
        array_push(&tally->totals, 0);
        array_push(&tally->sums, 0);
    }
    uint64_t *total = &tally->totals.items[id], *sum = &tally->sums.items[id], before = *total;
    if (host) {
        uint32_t part = id_map_add(&tally->part_ids, hash_mix(key, host));
        if (part == tally->parts.count)
            array_push(&tally->parts, 0);
        uint64_t more = hotness - number_min(hotness, tally->parts.items[part]);
        tally->parts.items[part] += more;
        *sum = number_add(*sum, more);
    }
    *total = number_max(*total, number_max(*sum, hotness));
    return *total - before;
}

void heat_tally_free(struct heat_tally *tally)
{
    id_map_free(&tally->ids);
    id_map_free(&tally->part_ids);
    array_free(&tally->totals);
    array_free(&tally->sums);
    array_free(&tally->parts);
}
