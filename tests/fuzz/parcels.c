// Reduce tasks. A case is a reducer's name, its terms, and then each input's port, key and content,
// without the checksums that would stop most mutations.
#include "coordinator/cli/reducers.h"
#include "tests/fuzz/targets.h"

void fuzz_run_reducer(struct bytes name, struct reduction *task)
{
    for (const struct reducer *reducer = reducers; reducer->name; reducer++)
        if (bytes_equal(name, bytes_of(reducer->name)))
            reducer->run(task);
}

void fuzz_encode_task(const struct memory_depot *own, const char *reducer,
                      const struct reduce_order *order, struct buffer *out)
{
    buffer_add_sized(out, bytes_of(reducer));
    buffer_add_sized(out, buffer_bytes(&order->terms));
    for (size_t i = 0; i < order->inputs.all.count; i++) {
        const struct parcel *parcel = &order->inputs.all.items[i];
        buffer_add_uleb(out, parcel->port);
        buffer_add_uleb(out, parcel->key);
        buffer_add_sized(out, own->contents.items[parcel->file]);
    }
}

void fuzz_parcels(const struct fuzz_case *given)
{
    struct memory_depot own;
    struct reduction task = {.depot = memory_depot_open(&own)};
    struct cursor c = cursor_over(given->data, &(struct error){0});
    struct bytes name = cursor_sized(&c);
    task.terms = cursor_over(cursor_sized(&c), &own.err);
    while (cursor_left(&c)) {
        uint32_t port = cursor_uleb32(&c), key = cursor_uleb32(&c);
        array_push(&task.inputs.all, task.depot.store(&task.depot, port, key, cursor_sized(&c)));
    }
    fuzz_run_reducer(name, &task);
    array_free(&task.inputs.all);
    memory_depot_close(&own);
}
