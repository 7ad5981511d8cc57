#include "worker/object/coverage/overlap.h"

#include "proto/base/sort.h"

// A place where a range starts or ends.
struct edge {
    uint64_t address;
    uint64_t bytes_before; // of all ranges
    uint64_t open;         // how many ranges go on from here
};

struct overlap_index {
    size_t count;
    struct edge edges[];
};

struct overlap_index *overlap_index_new(const struct address_range *ranges, size_t count)
{
    struct sort_entry *order = memory_alloc(count, 2 * sizeof *order);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].low < ranges[i].high) {
            order[used++] = (struct sort_entry){ranges[i].low, true};
            order[used++] = (struct sort_entry){ranges[i].high, false};
        }
    }
    sort_by_key(order, used);
    struct overlap_index *index = memory_alloc(1, sizeof *index + (used + 1) * sizeof(struct edge));
    index->count = used + 1;
    index->edges[0] = (struct edge){0};
    for (size_t i = 0; i < used; i++) {
        struct edge last = index->edges[i];
        index->edges[i + 1] = (struct edge){
            order[i].key, last.bytes_before + last.open * (order[i].key - last.address),
            order[i].id ? last.open + 1 : last.open - 1};
    }
    free(order);
    return index;
}

static uint64_t bytes_before(const struct overlap_index *index, uint64_t address)
{
    const struct edge *edge = index->edges;
    for (size_t count = index->count; count > 1; count -= count / 2)
        edge += edge[count / 2].address <= address ? count / 2 : 0;
    return edge->bytes_before + edge->open * (address - edge->address);
}

uint64_t overlap_index_measure(const struct overlap_index *index, struct address_range range)
{
    if (range.low >= range.high)
        return 0;
    return bytes_before(index, range.high) - bytes_before(index, range.low);
}
