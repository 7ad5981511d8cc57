#include "coordinator/site/function_sheet.h"

#include "coordinator/analysis/remarks/frames.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"

static const struct column columns[FUNCTION_COLUMN_COUNT] = {
    [FUNCTION_NAME] = {"function", "Function", COLUMN_FUNCTION, NULL},
    [FUNCTION_FILE] = {"file", "Source", COLUMN_SOURCE, NULL},
    [FUNCTION_LINE] = {"line", "Line", COLUMN_LINE, NULL},
    [FUNCTION_HOTNESS] = {"hotness", "Peak hotness", COLUMN_COUNT, NULL},
    [FUNCTION_NOTABLE] = {"missed", "Misses to look at", COLUMN_COUNT, NULL},
    [FUNCTION_REMARKS] = {"remarks", "Remarks", COLUMN_COUNT, NULL},
    [FUNCTION_SIZE] = {"size", "Code size", COLUMN_BYTES, NULL},
    [FUNCTION_INSTRUCTIONS] = {"instructions", "Instructions", COLUMN_COUNT, NULL},
    [FUNCTION_STACK] = {"stack", "Stack frame", COLUMN_BYTES, NULL},
};

// A function that several files compiled has the largest.
static struct cell frame_cell(const struct frames *frames, uint32_t name,
                              enum frame_measure measure)
{
    struct cell cell = cell_blank();
    for (const struct frame *frame = frames_find(frames, name);
         frame && frame <= array_last(&frames->rows) && frame->function == name; frame++)
        if (frame->known[measure])
            cell = cell_number(number_max(cell.number, frame->measures[measure]));
    return cell;
}

static bool is_shared_name(const struct catalog *catalog, uint32_t id)
{
    uint32_t end;
    return namesakes_called(catalog->remarks, id, &end) < end;
}

static const struct function *find_in_objects(const struct catalog *catalog, uint32_t id)
{
    const struct function_table *table = catalog->report->dataset->tables[TABLE_FUNCTIONS];
    const struct function *first = function_table_find(table, catalog_string(catalog, id));
    const struct remark_namesake *namesake = namesake_of(catalog->remarks, id);
    if (!first || !namesake)
        return is_shared_name(catalog, id) ? NULL : first;
    size_t left = (size_t)(array_last(&table->rows) - first) + 1;
    size_t count = COUNT_BEFORE(left, i, first[i].guid == first->guid);
    struct bytes home = remark_string(catalog->remarks, namesake->file);
    size_t at = COUNT_BEFORE(count, i, bytes_compare(first[i].file, home) < 0);
    return at < count && bytes_equal(first[at].file, home) ? &first[at] : NULL;
}

static void add_row(struct sheet *sheet, const struct catalog *catalog, const struct frames *frames,
                    uint32_t name, const struct remark_totals *totals, uint32_t *ids)
{
    struct cell cells[FUNCTION_COLUMN_COUNT] = {
        [FUNCTION_NAME] = cell_text(catalog_string(catalog, name)),
        [FUNCTION_FILE] = cell_blank(),
        [FUNCTION_LINE] = cell_blank(),
        [FUNCTION_HOTNESS] = catalog->has_hotness ? cell_number(totals->hottest) : cell_blank(),
        [FUNCTION_NOTABLE] = cell_number(totals->notable),
        [FUNCTION_REMARKS] = cell_number(totals->all),
        [FUNCTION_SIZE] = cell_blank(),
        [FUNCTION_INSTRUCTIONS] = frame_cell(frames, name, FRAME_INSTRUCTIONS),
        [FUNCTION_STACK] = frame_cell(frames, name, FRAME_STACK_BYTES),
    };
    const struct function *defined = find_in_objects(catalog, name);
    struct remark_place home = name < interner_count(&catalog->remarks->strings)
                                   ? catalog->report->ownership.homes[name]
                                   : REMARK_NOWHERE;
    if (defined && defined->size)
        cells[FUNCTION_SIZE] = cell_number(defined->size);
    ids[FUNCTION_NAME] = name;
    // The filters may have left out all that names its file.
    if (home.file != REMARK_NO_FILE &&
        interner_find(&catalog->paths, remark_string(catalog->remarks, home.file),
                      &ids[FUNCTION_FILE])) {
        cells[FUNCTION_FILE] = cell_text(remark_string(catalog->remarks, home.file));
        cells[FUNCTION_LINE] = cell_number(home.line);
    } else if (defined && interner_find(&catalog->paths, defined->file, &ids[FUNCTION_FILE])) {
        cells[FUNCTION_FILE] = cell_text(defined->file);
        cells[FUNCTION_LINE] = cell_number(defined->line);
    }
    sheet_add_cells(sheet, cells, FUNCTION_COLUMN_COUNT);
    sheet_set_home(sheet, sheet_row_count(sheet) - 1, catalog_address(catalog, name).home);
}

const struct sheet *function_sheet_build(const struct catalog *catalog, struct sheet_list *list,
                                         uint32_t **cell_ids)
{
    struct remark_totals *totals = memory_zeroed(catalog_string_count(catalog), sizeof *totals);
    for (size_t row = 0; row < catalog->shown.count; row++)
        remark_totals_add(&totals[selection_at(&catalog->shown, row)->function], catalog, row);

    ARRAY(struct sort_entry) order = {0};
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++)
        if (catalog->roles.items[id] & ROLE_FUNCTION &&
            (totals[id].all || !is_shared_name(catalog, id)))
            array_push(&order, (struct sort_entry){~totals[id].notable, id});
    sort_by_key(order.items, order.count);
    for (size_t i = 0; i < order.count; i++)
        order.items[i].key = ~totals[order.items[i].id].hottest;
    sort_by_key(order.items, order.count);

    struct sheet_layout layout = {
        .name = "all-functions",
        .role = SHEET_ALL_FUNCTIONS,
        .section = "Functions",
        .title = "Functions",
        .note = catalog->has_estimates ? "Some hotness is estimated from a profile." : NULL,
        .columns = columns,
        .column_count = FUNCTION_COLUMN_COUNT,
        .chart = CHART_BARS,
        .chart_column = catalog->has_hotness ? FUNCTION_HOTNESS : FUNCTION_NOTABLE,
    };
    struct sheet *sheet = sheet_list_add(list, &layout);
    array_reserve(&sheet->cells, order.count * FUNCTION_COLUMN_COUNT);
    *cell_ids = memory_zeroed(order.count * FUNCTION_COLUMN_COUNT, sizeof **cell_ids);
    struct frames frames;
    frames_build(&frames, &catalog->shown);
    for (size_t i = 0; i < order.count; i++)
        add_row(sheet, catalog, &frames, order.items[i].id, &totals[order.items[i].id],
                *cell_ids + i * FUNCTION_COLUMN_COUNT);
    frames_free(&frames);
    array_free(&order);
    free(totals);
    return sheet;
}
