#include "coordinator/merge/reduce.h"

#include "proto/base/number.h"

enum {
    // Smaller tasks fit the processor's caches better, and larger ones make fewer pieces.
    USUAL_ROWS = 1 << 18,
    USUAL_MOST_TASKS = 512,
    // Three times what GoogleTest takes, for longer names and for a sample's error.
    MEMORY_PER_ROW = 1200,
};

uint64_t reduce_rows_per_task(const struct reduce_farm *farm, uint64_t rows, unsigned grain)
{
    return number_min(number_max(USUAL_ROWS / grain, rows / USUAL_MOST_TASKS),
                      number_min(farm->memory / MEMORY_PER_ROW / grain,
                                 rows / (farm->workers * REDUCE_TASKS_PER_WORKER)));
}

struct cursor reduction_open(const struct reduction *task, enum port port, struct buffer *content)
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
