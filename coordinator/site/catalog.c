#include "coordinator/site/catalog.h"

#include "coordinator/names/demangle.h"
#include "coordinator/site/function_sheet.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/sheet_html.h"
#include "proto/base/number.h"

#define NO_FILE UINT32_MAX

// While files are being gathered.
struct spellings {
    struct catalog *catalog;
    ARRAY(bool) has_lines; // by id in catalog->spelled
};

void remark_totals_add(struct remark_totals *totals, const struct catalog *catalog, size_t row)
{
    uint64_t hotness = remark_hotness(catalog->remarks, selection_at(&catalog->shown, row));
    totals->all++;
    totals->hottest = number_max(totals->hottest, hotness);
    if (catalog_is_notable(catalog, row)) {
        totals->notable++;
        totals->hottest_notable = number_max(totals->hottest_notable, hotness);
    }
}

struct bytes catalog_string(const struct catalog *catalog, uint32_t id)
{
    uint32_t shared = interner_count(&catalog->remarks->strings);
    return id < shared ? remark_string(catalog->remarks, id)
                       : interner_get(&catalog->more_strings, id - shared);
}

struct bytes catalog_readable(const struct catalog *catalog, uint32_t id, struct buffer *scratch)
{
    if (!(catalog->roles.items[id] & ROLE_SYMBOL))
        return catalog_string(catalog, id);
    if (id < interner_count(&catalog->remarks->strings))
        return remark_names_readable(&catalog->report->names, id, scratch);
    scratch->size = 0;
    demangle(catalog_string(catalog, id), scratch);
    return buffer_bytes(scratch);
}

uint32_t catalog_string_id(const struct catalog *catalog, struct bytes text)
{
    uint32_t id = 0;
    if (interner_find(&catalog->remarks->strings, text, &id))
        return id;
    interner_find(&catalog->more_strings, text, &id);
    return interner_count(&catalog->remarks->strings) + id;
}

uint32_t catalog_cell_id(const struct catalog *catalog, const struct column *column,
                         struct cell cell)
{
    if (column->type != COLUMN_SOURCE)
        return catalog_string_id(catalog, cell_bytes(cell));
    uint32_t id = 0;
    interner_find(&catalog->spelled, cell_bytes(cell), &id);
    return catalog->file_of_spelled[id];
}

static void add_string(struct catalog *catalog, struct bytes text, uint8_t roles)
{
    uint32_t id;
    if (!interner_find(&catalog->remarks->strings, text, &id))
        id =
            interner_count(&catalog->remarks->strings) + interner_add(&catalog->more_strings, text);
    if (id == catalog->roles.count)
        array_push(&catalog->roles, 0);
    catalog->roles.items[id] |= roles;
}

static uint32_t add_spelling(struct spellings *spellings, struct bytes path, bool has_lines)
{
    uint32_t id = interner_add(&spellings->catalog->spelled, path);
    if (id == spellings->has_lines.count)
        array_push(&spellings->has_lines, false);
    spellings->has_lines.items[id] |= has_lines;
    return id;
}

// Until number_files, file_of_string holds spellings.
static void add_place(struct spellings *spellings, struct remark_place place)
{
    struct catalog *catalog = spellings->catalog;
    if (place.file != REMARK_NO_FILE && catalog->file_of_string[place.file] == NO_FILE)
        catalog->file_of_string[place.file] =
            add_spelling(spellings, remark_string(catalog->remarks, place.file), true);
}

static void gather_remarks(struct catalog *catalog, struct spellings *spellings)
{
    const struct remark_table *remarks = catalog->remarks;
    uint32_t strings = interner_count(&remarks->strings);
    catalog->file_of_string = memory_alloc(strings, sizeof(uint32_t));
    catalog->roles.items = memory_zeroed(strings, sizeof *catalog->roles.items);
    catalog->roles.count = catalog->roles.capacity = strings;
    for (uint32_t id = 0; id < strings; id++)
        catalog->file_of_string[id] = NO_FILE;
    for (size_t row = 0; row < catalog->shown.count; row++) {
        const struct remark *remark = selection_at(&catalog->shown, row);
        catalog->roles.items[remark->function] = ROLE_SYMBOL | ROLE_FUNCTION;
        add_place(spellings, remark->place);
    }
    for (size_t i = 0; i < remarks->arguments.count; i++) {
        const struct remark_argument *argument = &remarks->arguments.items[i];
        if (catalog->report->names.names_function[argument->key])
            catalog->roles.items[argument->value] |= ROLE_SYMBOL;
        add_place(spellings, argument->place);
    }
}

static void gather_column(struct catalog *catalog, struct spellings *spellings,
                          const struct sheet *sheet, size_t index)
{
    const struct column *column = &sheet->layout.columns[index];
    bool has_lines = sheet_line_column(sheet, index) < sheet->layout.column_count;
    uint8_t roles = (column_is_symbol(column) ? ROLE_SYMBOL : 0) |
                    (column->type == COLUMN_FUNCTION ? ROLE_FUNCTION : 0);
    for (size_t row = 0, rows = sheet_row_count(sheet); row < rows; row++) {
        struct bytes text = cell_bytes(sheet_row(sheet, row)[index]);
        if (!text.data || !text.size)
            continue;
        if (column->type == COLUMN_SOURCE)
            add_spelling(spellings, text, has_lines);
        else
            add_string(catalog, text, roles);
    }
}

static void gather_sheets(struct catalog *catalog, struct spellings *spellings)
{
    const struct sheet_list *list = &catalog->report->sheets;
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        if (!sheet_row_count(sheet))
            continue;
        array_push(&catalog->sheets, sheet);
        for (size_t column = 0; column < sheet->layout.column_count; column++)
            if (!column_is_number(&sheet->layout.columns[column]))
                gather_column(catalog, spellings, sheet, column);
    }
}

static void number_files(struct catalog *catalog, const struct spellings *spellings)
{
    size_t count = spellings->has_lines.count;
    catalog->file_of_spelled = memory_alloc(count, sizeof(uint32_t));
    struct buffer tidy = {0};
    for (uint32_t id = 0; id < count; id++) {
        tidy.size = 0;
        path_tidy(interner_get(&catalog->spelled, id), &tidy);
        catalog->file_of_spelled[id] = interner_add(&catalog->paths, buffer_bytes(&tidy));
    }
    buffer_free(&tidy);

    uint32_t *sorted = interner_sort(&catalog->paths);
    catalog->files = memory_zeroed(interner_count(&catalog->paths), sizeof *catalog->files);
    for (uint32_t id = 0; id < count; id++) {
        uint32_t file = catalog->file_of_spelled[id] = sorted[catalog->file_of_spelled[id]];
        if (spellings->has_lines.items[id])
            array_push(&catalog->files[file].spellings, interner_get(&catalog->spelled, id));
    }
    free(sorted);
    for (uint32_t file = 0; file < interner_count(&catalog->paths); file++)
        catalog->files[file].foreign =
            !ownership_owns_path(&catalog->report->ownership, interner_get(&catalog->paths, file));
    for (uint32_t id = 0; id < interner_count(&catalog->remarks->strings); id++)
        if (catalog->file_of_string[id] != NO_FILE)
            catalog->file_of_string[id] = catalog->file_of_spelled[catalog->file_of_string[id]];
}

static void sum_up_remarks(struct catalog *catalog)
{
    for (size_t row = 0; row < catalog->shown.count; row++) {
        const struct remark *remark = selection_at(&catalog->shown, row);
        remark_totals_add(&catalog->totals, catalog, row);
        if (remark_is_located(remark))
            remark_totals_add(&catalog->files[catalog->file_of_string[remark->place.file]].totals,
                              catalog, row);
    }
}

static void judge_remarks(struct catalog *catalog)
{
    static const uint8_t standing_of_fate[FATE_COUNT] = {
        [FATE_BOOKKEEPING] = STANDING_BOOKKEEPING,
        [FATE_MADE_GOOD] = STANDING_MADE_GOOD,
        [FATE_SUPERSEDED] = STANDING_MADE_GOOD,
    };
    const struct report *report = catalog->report;
    catalog->standings = memory_alloc(catalog->shown.count, sizeof *catalog->standings);
    for (size_t row = 0; row < catalog->shown.count; row++) {
        catalog->standings[row] =
            standing_of_fate[report->findings.fates[selection_row(&catalog->shown, row)]];
        if (!ownership_owns_remark(&report->ownership, selection_at(&catalog->shown, row)))
            catalog->standings[row] |= STANDING_FOREIGN;
    }
}

void catalog_build(struct catalog *catalog, const struct report *report)
{
    *catalog = (struct catalog){
        .report = report, .remarks = report->remarks.table, .shown = report->remarks};
    struct spellings spellings = {.catalog = catalog};
    array_reserve(&spellings.has_lines, 1);
    judge_remarks(catalog);
    gather_remarks(catalog, &spellings);
    gather_sheets(catalog, &spellings);
    number_files(catalog, &spellings);
    array_free(&spellings.has_lines);
    sum_up_remarks(catalog);
    catalog->has_hotness = catalog->totals.hottest > 0;
    catalog->has_estimates = catalog->remarks->estimates && catalog->shown.count;
    catalog->functions = function_sheet_build(catalog, &catalog->own_sheets);
    array_push(&catalog->sheets, catalog->functions);
}

void catalog_free(struct catalog *catalog)
{
    for (uint32_t file = 0; file < interner_count(&catalog->paths); file++)
        array_free(&catalog->files[file].spellings);
    free(catalog->files);
    free(catalog->standings);
    free(catalog->file_of_spelled);
    free(catalog->file_of_string);
    interner_free(&catalog->more_strings);
    interner_free(&catalog->paths);
    interner_free(&catalog->spelled);
    array_free(&catalog->roles);
    array_free(&catalog->sheets);
    sheet_list_free(&catalog->own_sheets);
}
