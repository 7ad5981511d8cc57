// Writes the slices of one page of a long sheet, with a catalog of that page alone.
#include "coordinator/site/long_sheets.h"

#include "coordinator/print/sheet_pack.h"

// Billions of rows.
enum { MOST_SLICES = 1 << 20 };

struct page_task {
    struct remark_table no_remarks;
    struct catalog catalog;
    ARRAY(struct column) columns;
    ARRAY(uint32_t) homes; // as the catalog's
    struct id_map namesakes;
    ARRAY(uint32_t) namesake_strings; // by id in `namesakes`
};

static void read_files(struct catalog *catalog, struct cursor c)
{
    while (cursor_left(&c)) {
        uint32_t id = interner_add(&catalog->paths, cursor_sized(&c));
        struct site_file file = {.status = (enum source_status)cursor_below(&c, SOURCE_FOUND + 1)};
        file.line_count = cursor_uleb32(&c);
        file.last_line = file.line_count + (uint32_t)cursor_below(&c, 2);
        if (id == catalog->files.count)
            array_push(&catalog->files, file);
    }
}

static uint32_t add_string(struct page_task *own, struct bytes text)
{
    uint32_t id = interner_add(&own->catalog.more_strings, text);
    if (id == own->homes.count)
        array_push(&own->homes, 0);
    return id;
}

// Each of several functions of one name has a string of its own.
static uint32_t add_function(struct page_task *own, struct bytes name, struct bytes home)
{
    uint32_t shared = add_string(own, name);
    if (!home.size)
        return shared;
    uint32_t file = add_string(own, home),
             id = id_map_add(&own->namesakes, sort_pair(shared, file));
    if (id == own->namesake_strings.count) {
        array_push(&own->namesake_strings, interner_add_again(&own->catalog.more_strings, shared));
        array_push(&own->homes, 1 + file);
    }
    return own->namesake_strings.items[id];
}

static void add_sheet(struct page_task *own, const struct sheet *sheet, struct error *err)
{
    uint32_t *ids = memory_zeroed(sheet->cells.count, sizeof *ids);
    for (size_t at = 0; at < sheet->cells.count; at++) {
        const struct column *column = &own->columns.items[at % own->columns.count];
        struct bytes text = cell_bytes(sheet->cells.items[at]);
        if (column_is_number(column) || !text.size)
            continue;
        if (column_is_subject(column))
            ids[at] = add_function(own, text, sheet_home(sheet, at / own->columns.count));
        else if (column->type != COLUMN_SOURCE)
            ids[at] = add_string(own, text);
        else if (!interner_find(&own->catalog.paths, text, &ids[at]))
            fail_with(err, "the coordinator lacks one of a sheet's files");
    }
    own->catalog.homes = own->homes.items;
    while (own->catalog.roles.count < own->homes.count)
        array_push(&own->catalog.roles, 0);
    array_push(&own->catalog.sheets, sheet);
    array_push(&own->catalog.cell_ids, ids);
}

static void write_slices(struct catalog *catalog, const struct sheet *sheet, size_t first,
                         size_t step, const struct depot *depot)
{
    struct site_data data = {catalog, .sink.depot = depot, .threads = 1};
    size_t rows = sheet_row_count(sheet);
    data.slices.count = data.slices.capacity = first + number_divide_up(rows, step);
    data.slices.items = memory_zeroed(data.slices.count, sizeof *data.slices.items);
    for (size_t row = 0; row < rows; row += step)
        data.slices.items[first + row / step] = (struct slice){
            SLICE_CELLS, catalog, sheet, .first = row, .end = number_min(row + step, rows)};
    data_send_slices(&data);
    struct buffer functions = data_list_functions(&data);
    depot->store(depot, LETTER_FUNCTIONS, 0, buffer_bytes(&functions));
    buffer_free(&functions);
    data_free(&data);
}

void long_sheets_run_cells(struct reduction *task)
{
    struct page_task own = {.catalog = {.remarks = &own.no_remarks, .indexed = true}};
    struct cursor *terms = &task->terms;
    size_t first = cursor_below(terms, MOST_SLICES), step = 1 + (size_t)cursor_uleb32(terms);
    enum sheet_role role = (enum sheet_role)cursor_below(terms, SHEET_ALL_FUNCTIONS + 1);
    do {
        struct column column = {.type = (enum column_type)cursor_below(terms, COLUMN_PERCENT + 1)};
        column.details = cursor_below(terms, 2) ? "" : NULL;
        array_push(&own.columns, column);
    } while (cursor_left(terms));
    struct sheet *sheet = sheet_list_add(&own.catalog.own_sheets,
                                         &(struct sheet_layout){.columns = own.columns.items,
                                                                .column_count = own.columns.count,
                                                                .role = role});
    struct buffer content = {0};
    read_files(&own.catalog, reduction_open(task, NEWS_SITE, &content));
    struct cursor glosses = reduction_open(task, PORT_GLOSSES, &content);
    glosses_decode(&own.catalog.glosses, &glosses, NULL, NULL);
    struct cursor rows = reduction_open(task, PORT_ROWS, &content);
    sheet_unpack_rows(sheet, &rows);
    add_sheet(&own, sheet, task->depot.err);
    if (depot_ok(&task->depot))
        write_slices(&own.catalog, sheet, first, step, &task->depot);

    buffer_free(&content);
    catalog_free(&own.catalog);
    array_free(&own.columns);
    array_free(&own.homes);
    id_map_free(&own.namesakes);
    array_free(&own.namesake_strings);
}
