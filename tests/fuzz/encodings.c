// optmill's own encodings, which come from the network, a cache or a disk.
#include "proto/wire/result.h"
#include "tests/fuzz/targets.h"

bool fuzz_merge_result(struct table_set *merged, struct bytes result, const struct input *inputs,
                       size_t count, struct error *err)
{
    uint32_t *ordinals = memory_zeroed(count, sizeof *ordinals);
    struct cursor c = cursor_over(result, err);
    for (struct record record; record_decode(&c, count, &record);) {
        if (record.type != RECORD_SEGMENT)
            continue;
        // A copy, so that a read past the segment's end is seen.
        char *copy = memory_alloc(record.segment.size, 1);
        memcpy(copy, record.segment.data, record.segment.size);
        struct origin origin = {&inputs[record.input], record.input_count,
                                .ordinal = ordinals[record.input]++};
        table_set_merge(merged, record.table, (struct bytes){copy, record.segment.size}, &origin,
                        err);
        free(copy);
    }
    free(ordinals);
    return !error_is_set(err);
}

// Every table's segments, without the compression and checksums that would stop most mutations.
void fuzz_result(const struct fuzz_case *given)
{
    static const struct input inputs[] = {
        {.path = "a", .parts = 1, .weight = 1},
        {.path = "b", .parts = 1, .weight = 3, .position = 1},
        {.path = "c", .parts = 1, .weight = UINT64_MAX, .position = 2},
    };
    struct table_set merged;
    table_set_init(&merged);
    fuzz_merge_result(&merged, given->data, inputs, COUNT_OF(inputs), &(struct error){0});
    table_set_finish(&merged, 1);
    if (given->thorough)
        fuzz_reports(&merged.dataset);
    table_set_free(&merged);
}
