// The slices of an indexed report that go by function, and so by block: those of the list of
// functions, and copies of scattered remarks.
//
// The table is ordered by place, and code from many headers is inlined into one function. So its
// remarks may lie in more slices than its page could load. Those are written again, by function.
#include "coordinator/site/data.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/site/function_sheet.h"

enum { MOST_SLICES_OF_A_FUNCTION = 12 };

// Those with remarks, by name. Namesakes follow their name.
static struct id_list list_functions(const struct catalog *catalog)
{
    struct id_list functions = {0};
    for (uint32_t name = 0; name < interner_count(&catalog->remarks->as_read->strings); name++) {
        if (catalog->function_totals[name].all)
            array_push(&functions.ids, name);
        for (uint32_t end, id = namesakes_called(catalog->remarks, name, &end); id < end; id++)
            if (catalog->function_totals[id].all)
                array_push(&functions.ids, id);
    }
    return functions;
}

// By string: how many slices have its remarks; 0 for a giant, which is not copied.
static uint32_t *measure_spreads(const struct catalog *catalog)
{
    uint32_t count = catalog_string_count(catalog);
    uint32_t *spreads = memory_zeroed(count, sizeof *spreads),
             *ends = memory_zeroed(count, sizeof *ends);
    for (uint32_t row = 0, end_slice = 0; row < catalog->shown.count; row++) {
        while (catalog->slice_starts.items[end_slice] <= row)
            end_slice++;
        uint32_t function = selection_at(&catalog->shown, row)->function;
        spreads[function] += ends[function] != end_slice &&
                             !remark_stretch(catalog->remarks, selection_row(&catalog->shown, row));
        ends[function] = end_slice;
    }
    free(ends);
    return spreads;
}

// Returns by string where its copies end, which is 0 if it has none.
static uint32_t *gather_scattered(struct site_data *data, const struct id_list *functions)
{
    const struct catalog *catalog = data->catalog;
    uint32_t *spreads = measure_spreads(catalog), total = 0;
    uint32_t *next = memory_zeroed(catalog_string_count(catalog), sizeof *next);
    for (size_t i = 0; i < functions->ids.count; i++) {
        uint32_t id = functions->ids.items[i];
        if (spreads[id] > MOST_SLICES_OF_A_FUNCTION) {
            next[id] = total;
            total += (uint32_t)catalog->function_totals[id].all;
        }
    }
    array_reserve(&data->scattered.ids, total);
    for (uint32_t row = 0; row < catalog->shown.count; row++) {
        uint32_t function = selection_at(&catalog->shown, row)->function;
        if (spreads[function] > MOST_SLICES_OF_A_FUNCTION)
            data->scattered.ids.items[next[function]++] = row;
    }
    free(spreads);
    return next;
}

static void claim_slices(struct site_data *data, size_t number, struct slice slice, size_t step)
{
    for (size_t end = slice.end; slice.first < end && number < data->slices.count;
         slice.first += step) {
        slice.end = number_min(slice.first + step, end);
        data->slices.items[number++] = slice;
    }
}

void data_plan_blocks(struct site_data *data)
{
    struct catalog *catalog = data->catalog;
    struct id_list functions = list_functions(catalog);
    const uint32_t *ids = functions.ids.items;
    const struct sheet *sheet = function_sheet_build(catalog, &functions);
    catalog_add_sheet(catalog, sheet);
    size_t rows_per_slice = data_rows_per_slice(data, FUNCTION_COLUMN_COUNT);
    function_sheet_add_leaders(sheet, rows_per_slice, &data->own_leaders);

    uint32_t *ends = gather_scattered(data, &functions),
             step = REMARKS_PER_SLICE / data->plan.grain;
    data->copies = memory_zeroed(interner_count(&catalog->remarks->strings), sizeof *data->copies);
    for (size_t first = 0, end = 0, copied = 0; first < functions.ids.count; first = end) {
        size_t block = blocks_find(data->blocks, catalog_string(catalog, ids[first])),
               start = copied;
        struct block_slices slices = data->plan.blocks.items[block];
        for (; end < functions.ids.count &&
               blocks_find(data->blocks, catalog_string(catalog, ids[end])) == block;
             end++) {
            if (!ends[ids[end]])
                continue;
            uint32_t before = (uint32_t)(copied - start) / step;
            copied = ends[ids[end]];
            data->copies[ids[end]] =
                (struct slice_run){slices.first_copies + before,
                                   (uint32_t)number_divide_up(copied - start, step) - before};
        }
        claim_slices(data, slices.first_cells,
                     (struct slice){SLICE_CELLS, catalog, sheet, .first = first, .end = end},
                     rows_per_slice);
        claim_slices(data, slices.first_copies,
                     (struct slice){SLICE_SCATTERED, catalog,
                                    .scattered = data->scattered.ids.items, .first = start,
                                    .end = copied},
                     step);
    }
    free(ends);
    array_free(&functions.ids);
}
