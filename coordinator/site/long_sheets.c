#include "coordinator/site/long_sheets.h"

#include "coordinator/print/sheet_pack.h"
#include "coordinator/report/report.h"
#include "coordinator/site/leaders.h"
#include "coordinator/site/sheet_html.h"
#include "coordinator/site/site_stages.h"

enum { SLICES_PER_TASK = 4 };

struct long_sheet {
    struct sheet *leaders;
    size_t rows, rows_per_slice, first_slice;
    struct parcels pages;
};

struct gathering {
    struct site_data *data;
    struct long_sheet sheet;
};

// The sheets that are taken whole. They repeat their names and paths, and so share one copy.
struct keeping {
    struct interner texts;
    uint64_t size, most; // of those
    struct sheet *sheet; // the latest
};

static struct bytes keep_text(struct keeping *keeping, struct bytes text)
{
    uint32_t known = interner_count(&keeping->texts), id = interner_add(&keeping->texts, text);
    keeping->size += id == known ? text.size : 0;
    return interner_get(&keeping->texts, id);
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
    return keeping->size <= keeping->most;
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

// The catalog gets the page's files, but not its strings.
static void survey_column(struct site_data *data, const struct sheet *page, size_t column)
{
    enum column_type type = page->layout.columns[column].type;
    bool has_lines = sheet_line_column(page, column) < page->layout.column_count;
    for (size_t row = 0; row < sheet_row_count(page); row++) {
        struct bytes text = cell_bytes(sheet_row(page, row)[column]);
        if (type == COLUMN_SOURCE && text.size)
            catalog_add_file(data->catalog, text, has_lines);
        else if (type == COLUMN_FUNCTION && text.size && page->layout.role != SHEET_ALL_FUNCTIONS)
            bare_search_add_named(&data->bare_search, data->catalog, text);
    }
}

static bool store_page(void *context, struct sheet *page)
{
    struct gathering *gathering = context;
    struct long_sheet *sheet = &gathering->sheet;
    struct catalog *catalog = gathering->data->catalog;
    array_push(&sheet->pages.all,
               store_rows(page, 0, sheet_row_count(page), catalog->report->dataset->depot));
    sheet->rows += sheet_row_count(page);
    for (size_t column = 0; column < page->layout.column_count; column++)
        survey_column(gathering->data, page, column);
    // What --demangler told the partitions is recalled only for the catalog's strings.
    if (catalog->report->glosses.all.count)
        free(catalog_number_cells(catalog, page));
    narrow_leaders(sheet, page);
    return true;
}

static const struct sheet *keep_whole(struct site_data *data, const struct sheet *sheet,
                                      struct keeping *keeping)
{
    enum { ROWS_PER_PAGE = 1024 };
    keeping->sheet = sheet_list_add(&data->catalog->own_sheets, &sheet->layout);
    array_reserve(&keeping->sheet->cells, sheet_total_rows(sheet) * sheet->layout.column_count);
    report_read_pages(data->catalog->report, sheet, ROWS_PER_PAGE,
                      (struct page_sink){keep_page, keeping});
    return keeping->sheet;
}

// The catalog frees all of its sheets at once, so any one can own the texts.
static void end_keeping(struct keeping *keeping)
{
    if (keeping->sheet) {
        keeping->sheet->arena = keeping->texts.arena;
        keeping->texts.arena = (struct arena){0};
    }
    interner_free(&keeping->texts);
}

const struct sheet *long_sheets_gather_one(struct site_data *data, const struct sheet *sheet)
{
    struct catalog *catalog = data->catalog;
    size_t step = data_rows_per_slice(data, sheet->layout.column_count);
    if (!sheet->read_pages)
        return sheet;
    if (sheet_total_rows(sheet) <= step) {
        struct keeping keeping = {.most = UINT64_MAX};
        sheet = keep_whole(data, sheet, &keeping);
        end_keeping(&keeping);
        return sheet;
    }
    struct sheet *own = sheet_list_add(&catalog->own_sheets, &sheet->layout);
    struct gathering gathering = {data, {.leaders = own, .rows_per_slice = step}};
    report_read_pages(catalog->report, sheet, SLICES_PER_TASK * step,
                      (struct page_sink){store_page, &gathering});
    own->rows_elsewhere = gathering.sheet.rows - sheet_row_count(own);
    array_push(&data->long_sheets, gathering.sheet);
    return own;
}

// Gives each sheet what stands for it, unless their texts make the report an indexed one after all.
static void try_to_keep_all(struct site_data *data, const struct sheet **stand_ins)
{
    struct catalog *catalog = data->catalog;
    const struct sheet_list *list = &catalog->report->sheets;
    struct keeping keeping = {.most = SMALL_STRING_BYTES};
    for (size_t i = 0; i < list->sheets.count && keeping.size <= keeping.most; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        stand_ins[i] = sheet->read_pages ? keep_whole(data, sheet, &keeping) : sheet;
    }
    end_keeping(&keeping);
    catalog->indexed = keeping.size > keeping.most;
    if (catalog->indexed)
        sheet_list_free(&catalog->own_sheets);
}

void long_sheets_gather(struct site_data *data)
{
    struct catalog *catalog = data->catalog;
    const struct sheet_list *list = &catalog->report->sheets;
    const struct sheet **stand_ins = memory_zeroed(list->sheets.count, sizeof *stand_ins);
    if (!catalog->indexed)
        try_to_keep_all(data, stand_ins);
    for (size_t i = 0; i < list->sheets.count; i++)
        if (sheet_row_count(list->sheets.items[i]))
            catalog_add_sheet(catalog, catalog->indexed
                                           ? long_sheets_gather_one(data, list->sheets.items[i])
                                           : stand_ins[i]);
    catalog->listed_sheets = catalog->sheets.count;
    free((void *)stand_ins);
}

bool long_sheets_place(struct site_data *data, const struct sheet *sheet, size_t first_slice)
{
    for (size_t i = 0; i < data->long_sheets.count; i++) {
        if (data->long_sheets.items[i].leaders == sheet) {
            data->long_sheets.items[i].first_slice = first_slice;
            return true;
        }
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
        buffer_add_uleb(&files, site_file_is_short(&catalog->files.items[id]));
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
    for (struct slice *slice = &slices[first]; slice <= &slices[*index]; slice++)
        slice->catalog = NULL;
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
    for (size_t i = 0; i < orders.count; i++) {
        struct parcels lists = parcels_at(&orders.items[i].outputs, LETTER_FUNCTIONS);
        array_append(&data->function_lists.all, lists.all.items, lists.all.count);
        array_free(&lists.all);
    }
    reduce_orders_free(orders.items, orders.count);
}

void long_sheets_free(struct site_data *data)
{
    for (size_t i = 0; i < data->long_sheets.count; i++)
        array_free(&data->long_sheets.items[i].pages.all);
    array_free(&data->long_sheets);
}
