#include "coordinator/site/long_sheets.h"

#include "coordinator/report/report.h"
#include "coordinator/site/leaders.h"
#include "coordinator/site/sheet_pack.h"
#include "coordinator/site/site_stages.h"

enum { SLICES_PER_TASK = 4 };

struct long_sheet {
    struct sheet *leaders;
    size_t rows, rows_per_slice, first_slice;
    struct parcels pages;
    ARRAY(struct id_list) functions; // by slice
};

struct gathering {
    struct catalog *catalog;
    const struct depot *depot;
    struct long_sheet sheet;
};

// The sheets that are taken whole. They repeat their names and paths, and so share one copy.
struct keeping {
    struct interner texts;
    struct sheet *sheet; // the latest
};

static struct bytes keep_text(struct keeping *keeping, struct bytes text)
{
    return interner_get(&keeping->texts, interner_add(&keeping->texts, text));
}

static bool keep_page(void *context, struct sheet *page)
{
    struct keeping *keeping = context;
    size_t first = sheet_row_count(keeping->sheet);
    for (size_t at = 0; at < page->cells.count; at++) {
        struct cell cell = page->cells.items[at];
        array_push(&keeping->sheet->cells,
                   cell.text ? cell_text(keep_text(keeping, cell_bytes(cell))) : cell);
    }
    for (size_t row = 0; row < page->homes.count; row++)
        sheet_set_home(keeping->sheet, first + row, keep_text(keeping, sheet_home(page, row)));
    return true;
}

// Those that the rows of a slice are about. `ids` is as catalog_cell_ids.
static struct id_list functions_in(const struct sheet *sheet, const uint32_t *ids, size_t first,
                                   size_t end)
{
    struct id_list functions = {0};
    size_t columns = sheet->layout.column_count;
    for (size_t column = 0; column < columns; column++)
        for (size_t row = first; sheet->layout.columns[column].type == COLUMN_FUNCTION && row < end;
             row++)
            if (sheet_row(sheet, row)[column].number)
                array_push(&functions.ids, ids[row * columns + column]);
    id_list_tidy(&functions);
    return functions;
}

static struct parcel store_rows(const struct sheet *sheet, size_t first, size_t end,
                                const struct depot *depot)
{
    struct buffer rows = {0};
    for (size_t row = first; row < end; row++)
        sheet_pack_row(sheet, row, &rows);
    struct parcel parcel = depot->store(depot, PORT_ROWS, 0, buffer_bytes(&rows));
    buffer_free(&rows);
    return parcel;
}

static void copy_leaders(struct sheet *to, const struct sheet *from, size_t rows_per_slice)
{
    struct id_list leaders = leaders_choose(from, rows_per_slice);
    for (size_t i = 0; i < leaders.ids.count; i++)
        sheet_copy_row(to, from, leaders.ids.items[i]);
    array_free(&leaders.ids);
}

// The leaders of all rows are among those of the earlier rows and those of the page.
static void narrow_leaders(struct long_sheet *sheet, const struct sheet *page)
{
    struct sheet candidates = *sheet->leaders;
    *sheet->leaders = (struct sheet){.layout = candidates.layout};
    copy_leaders(&candidates, page, sheet->rows_per_slice);
    copy_leaders(sheet->leaders, &candidates, sheet->rows_per_slice);
    sheet_clear(&candidates);
}

static bool store_page(void *context, struct sheet *page)
{
    struct gathering *gathering = context;
    struct long_sheet *sheet = &gathering->sheet;
    size_t rows = sheet_row_count(page), step = sheet->rows_per_slice;
    array_push(&sheet->pages.all, store_rows(page, 0, rows, gathering->depot));
    sheet->rows += rows;
    uint32_t *ids = catalog_number_cells(gathering->catalog, page);
    for (size_t first = 0; first < rows; first += step)
        array_push(&sheet->functions,
                   functions_in(page, ids, first, number_min(first + step, rows)));
    free(ids);
    narrow_leaders(sheet, page);
    return true;
}

// Returns what stands for it in the catalog.
static const struct sheet *gather(struct site_data *data, const struct sheet *sheet,
                                  const struct depot *depot, struct keeping *keeping)
{
    struct catalog *catalog = data->catalog;
    struct sheet *own = sheet_list_add(&catalog->own_sheets, &sheet->layout);
    size_t step = data_rows_per_slice(data, sheet->layout.column_count);
    if (!catalog->indexed || sheet_total_rows(sheet) <= step) {
        keeping->sheet = own;
        report_read_pages(catalog->report, sheet, step, (struct page_sink){keep_page, keeping});
        return own;
    }
    struct gathering gathering = {catalog, depot, {.leaders = own, .rows_per_slice = step}};
    report_read_pages(catalog->report, sheet, SLICES_PER_TASK * step,
                      (struct page_sink){store_page, &gathering});
    own->rows_elsewhere = gathering.sheet.rows - sheet_row_count(own);
    array_push(&data->long_sheets, gathering.sheet);
    return own;
}

void long_sheets_gather(struct site_data *data, const struct reduce_farm *farm)
{
    struct catalog *catalog = data->catalog;
    const struct sheet_list *list = &catalog->report->sheets;
    struct keeping keeping = {0};
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        if (sheet_row_count(sheet))
            catalog_add_sheet(
                catalog, sheet->read_pages ? gather(data, sheet, farm->depot, &keeping) : sheet);
    }
    catalog->listed_sheets = catalog->sheets.count;
    // The catalog frees all of its sheets at once, so any one can own the texts.
    if (keeping.sheet) {
        keeping.sheet->arena = keeping.texts.arena;
        keeping.texts.arena = (struct arena){0};
    }
    interner_free(&keeping.texts);
}

bool long_sheets_plan(struct site_data *data, const struct sheet *sheet)
{
    for (size_t i = 0; i < data->long_sheets.count; i++) {
        struct long_sheet *found = &data->long_sheets.items[i];
        if (found->leaders != sheet)
            continue;
        found->first_slice = data->slices.count;
        array_push(&data->sheet_slices, (struct slice_run){(uint32_t)found->first_slice,
                                                           (uint32_t)found->functions.count});
        for (size_t at = 0; at < found->functions.count; at++)
            array_push(&data->slices, (struct slice){.kind = SLICE_CELLS,
                                                     .functions = found->functions.items[at]});
        array_free(&found->functions);
        array_push(&data->slices, (struct slice){SLICE_LEADERS, data->catalog, sheet,
                                                 .end = sheet_row_count(sheet)});
        return true;
    }
    return false;
}

static struct parcel store_files(const struct catalog *catalog, const struct depot *depot)
{
    struct buffer files = {0};
    for (uint32_t id = 0; id < catalog->files.count; id++) {
        buffer_add_sized(&files, interner_get(&catalog->paths, id));
        buffer_add_uleb(&files, catalog->files.items[id].status);
        buffer_add_uleb(&files, catalog->files.items[id].line_count);
    }
    struct parcel parcel = depot->store(depot, NEWS_SITE, 0, buffer_bytes(&files));
    buffer_free(&files);
    return parcel;
}

static struct parcel store_glosses(const struct catalog *catalog, const struct sheet_layout *layout,
                                   const struct parcel *rows, const struct depot *depot)
{
    struct sheet sheet = {.layout = *layout};
    struct buffer content = {0}, glosses = {0};
    struct cursor c = cursor_over(depot->load(depot, rows, &content), depot->err);
    sheet_unpack_rows(&sheet, &c);
    for (size_t at = 0; at < sheet.cells.count; at++) {
        struct cell cell = sheet.cells.items[at];
        const struct bytes *gloss = cell.text ? catalog_gloss(catalog, cell_bytes(cell)) : NULL;
        if (gloss)
            gloss_encode(cell_bytes(cell), *gloss, &glosses);
    }
    struct parcel parcel = depot->store(depot, PORT_GLOSSES, 0, buffer_bytes(&glosses));
    sheet_clear(&sheet);
    buffer_free(&content);
    buffer_free(&glosses);
    return parcel;
}

static struct reduce_order order_slices(const struct site_data *data, size_t first,
                                        const struct sheet_layout *layout, struct parcel rows,
                                        const struct depot *depot)
{
    const struct catalog *catalog = data->catalog;
    struct reduce_order order = {0};
    array_push(&order.inputs.all, rows);
    if (catalog->glosses.readable.count || catalog->report->names.glosses.readable.count)
        array_push(&order.inputs.all, store_glosses(catalog, layout, &rows, depot));
    const uint64_t numbers[] = {first, data_rows_per_slice(data, layout->column_count) - 1,
                                layout->role};
    buffer_add_ulebs(&order.terms, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < layout->column_count; i++) {
        buffer_add_uleb(&order.terms, layout->columns[i].type);
        buffer_add_uleb(&order.terms, layout->columns[i].details != NULL);
    }
    return order;
}

// Whether the coordinator has all rows of the slice, and the next slice goes on from there.
static bool goes_on(const struct site_data *data, size_t index)
{
    const struct slice *slice = &data->slices.items[index], *next = slice + 1;
    return index + 1 < data->slices.count && slice->kind == SLICE_CELLS && slice->catalog &&
           next->kind == SLICE_CELLS && next->sheet == slice->sheet && next->first == slice->end &&
           slice->end - slice->first ==
               data_rows_per_slice(data, slice->sheet->layout.column_count);
}

// Takes a few slices from `*index` on off the coordinator's hands, and moves to the last.
static struct reduce_order hand_over(struct site_data *data, size_t *index,
                                     const struct depot *depot)
{
    size_t first = *index;
    while (*index + 1 < first + SLICES_PER_TASK && goes_on(data, *index))
        ++*index;
    struct slice *slices = data->slices.items;
    const struct sheet *sheet = slices[first].sheet;
    for (struct slice *slice = &slices[first]; slice <= &slices[*index]; slice++) {
        slice->functions =
            functions_in(sheet, catalog_cell_ids(slice->catalog, sheet), slice->first, slice->end);
        slice->catalog = NULL;
    }
    return order_slices(data, first, &sheet->layout,
                        store_rows(sheet, slices[first].first, slices[*index].end, depot), depot);
}

void long_sheets_write(struct site_data *data, const struct reduce_farm *farm)
{
    if (!data->long_sheets.count)
        return;
    ARRAY(struct reduce_order) orders = {0};
    for (size_t i = 0; i < data->long_sheets.count; i++) {
        const struct long_sheet *sheet = &data->long_sheets.items[i];
        for (size_t page = 0; page < sheet->pages.all.count; page++)
            array_push(&orders, order_slices(data, sheet->first_slice + page * SLICES_PER_TASK,
                                             &sheet->leaders->layout, sheet->pages.all.items[page],
                                             farm->depot));
    }
    for (size_t i = 0; i < data->slices.count; i++)
        if (goes_on(data, i))
            array_push(&orders, hand_over(data, &i, farm->depot));
    struct parcel files = store_files(data->catalog, farm->depot);
    for (size_t i = 0; i < orders.count; i++)
        array_push(&orders.items[i].inputs.all, files);
    farm->run(farm, "cells", orders.items, orders.count);
    site_receive_slices(data, farm->depot, orders.items, orders.count);
    reduce_orders_free(orders.items, orders.count);
}

void long_sheets_free(struct site_data *data)
{
    for (size_t i = 0; i < data->long_sheets.count; i++)
        array_free(&data->long_sheets.items[i].pages.all);
    array_free(&data->long_sheets);
}
