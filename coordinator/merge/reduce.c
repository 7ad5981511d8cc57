#include "coordinator/merge/reduce.h"

#include "proto/base/number.h"

enum {
    // Smaller tasks fit the processor's caches better, and larger ones make fewer pieces.
    USUAL_ROWS = 1 << 18,
    USUAL_CACHED_ROWS = 1 << 14,
    USUAL_MOST_TASKS = 512,
    // Three times what GoogleTest takes, since rows are counted by a sample.
    MEMORY_PER_ROW = 800,
    // For each byte of its input, a task holds up to five.
    MEMORY_PER_BYTE = 8,
};

uint64_t reduce_rows_per_task(const struct reduce_farm *farm, uint64_t rows, unsigned grain)
{
    uint64_t usual = number_max((farm->cached ? USUAL_CACHED_ROWS : USUAL_ROWS) / grain,
                                2 * rows / USUAL_MOST_TASKS);
    return number_round_down(
        number_min(usual, number_min(farm->memory / MEMORY_PER_ROW / grain,
                                     rows / (farm->workers * REDUCE_TASKS_PER_WORKER))));
}

uint64_t reduce_bytes_per_task(const struct reduce_farm *farm, unsigned grain)
{
    return number_round_down(farm->memory / MEMORY_PER_BYTE / grain);
}

bool task_cutter_begins(struct task_cutter *cutter, uint64_t hash, uint64_t size)
{
    bool begins = !cutter->begun || cutter->size + size > cutter->limit ||
                  (2 * cutter->size >= cutter->limit && hash % (cutter->limit / 4 + 1) < size);
    cutter->size = begins ? size : cutter->size + size;
    cutter->begun = true;
    return begins;
}

uint64_t parcels_size(const struct parcels *parcels)
{
    uint64_t size = 0;
    for (size_t i = 0; i < parcels->all.count; i++)
        size += parcel_content_size(&parcels->all.items[i]);
    return size;
}

struct parcels parcels_at(const struct parcels *parcels, enum port port)
{
    struct parcels found = {0};
    for (size_t i = 0; i < parcels->all.count; i++)
        if (parcels->all.items[i].port == port)
            array_push(&found.all, parcels->all.items[i]);
    return found;
}

void parcels_add_outputs(struct parcels *parcels, const struct reduce_order *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        array_append(&parcels->all, orders[i].outputs.all.items, orders[i].outputs.all.count);
}

void reduce_route_from(const struct parcels *outputs, uint32_t sender, enum port port,
                       struct reduce_order *to, size_t to_count)
{
    for (size_t i = 0; i < outputs->all.count; i++) {
        struct parcel parcel = outputs->all.items[i];
        uint32_t order = parcel.key;
        parcel.key = sender;
        if (parcel.port == port && order < to_count)
            array_push(&to[order].inputs.all, parcel);
    }
}

void reduce_route(const struct reduce_order *from, size_t from_count, enum port port,
                  struct reduce_order *to, size_t to_count)
{
    for (size_t i = 0; i < from_count; i++)
        reduce_route_from(&from[i].outputs, 0, port, to, to_count);
}

size_t reduce_orders_join(struct reduce_order *orders, size_t first, size_t end,
                          uint64_t most_bytes)
{
    struct parcels *joined = &orders[first].inputs;
    size_t next = first + 1;
    for (uint64_t size = parcels_size(joined);
         next < end && (size += parcels_size(&orders[next].inputs)) <= most_bytes; next++) {
        array_append(&joined->all, orders[next].inputs.all.items, orders[next].inputs.all.count);
        array_free(&orders[next].inputs.all);
    }
    return next;
}

struct cursor reduction_open(const struct reduction *task, uint32_t port, struct buffer *content)
{
    struct bytes bytes = BYTES("");
    for (size_t i = 0; i < task->inputs.all.count; i++)
        if (task->inputs.all.items[i].port == port)
            bytes = task->depot.load(&task->depot, &task->inputs.all.items[i], content);
    return cursor_over(bytes, task->depot.err);
}

void depot_store_each(const struct depot *depot, enum port port, struct buffer *buffers,
                      size_t count, struct parcels *stored)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!buffers[i].size)
            continue;
        struct parcel parcel = depot->store(depot, port, i, buffer_bytes(&buffers[i]));
        if (stored)
            array_push(&stored->all, parcel);
        buffer_free(&buffers[i]);
    }
}

void reduce_orders_drop(const struct reduce_farm *farm, const struct reduce_order *orders,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        farm->drop(farm, &orders[i].outputs);
}

void reduce_orders_free(struct reduce_order *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_free(&orders[i].terms);
        array_free(&orders[i].inputs.all);
        array_free(&orders[i].outputs.all);
    }
    free(orders);
}
