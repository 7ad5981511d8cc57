#include "coordinator/site/scattered.h"

enum { MOST_SLICES_OF_A_FUNCTION = 12 };

struct spread {
    uint32_t rows, slices;
    uint32_t end_slice; // 1 + the last so far
};

static struct spread *measure_spreads(const struct catalog *catalog, size_t remarks_per_slice)
{
    struct spread *spreads = memory_zeroed(catalog_string_count(catalog), sizeof *spreads);
    for (size_t row = 0; row < catalog->shown.count; row++) {
        struct spread *spread = &spreads[selection_at(&catalog->shown, row)->function];
        uint32_t end_slice = (uint32_t)(row / remarks_per_slice) + 1;
        spread->rows++;
        spread->slices += spread->end_slice != end_slice;
        spread->end_slice = end_slice;
    }
    return spreads;
}

void scattered_gather(struct scattered *scattered, const struct catalog *catalog,
                      size_t remarks_per_slice)
{
    struct spread *spreads = measure_spreads(catalog, remarks_per_slice);
    uint32_t count = catalog_string_count(catalog), total = 0;
    scattered->starts = memory_alloc((size_t)count + 1, sizeof *scattered->starts);
    for (uint32_t id = 0; id < count; id++) {
        total += spreads[id].slices > MOST_SLICES_OF_A_FUNCTION ? spreads[id].rows : 0;
        scattered->starts[id] = total;
    }
    scattered->starts[count] = total;
    array_reserve(&scattered->rows.ids, total);
    scattered->rows.ids.count = total;
    // Filling each list from its end leaves `starts` at the beginnings.
    for (size_t row = catalog->shown.count; row--;) {
        uint32_t function = selection_at(&catalog->shown, row)->function;
        if (spreads[function].slices > MOST_SLICES_OF_A_FUNCTION)
            scattered->rows.ids.items[--scattered->starts[function]] = (uint32_t)row;
    }
    free(spreads);
}

void scattered_free(struct scattered *scattered)
{
    array_free(&scattered->rows.ids);
    free(scattered->starts);
}
