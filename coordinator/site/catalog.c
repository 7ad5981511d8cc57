#include "coordinator/site/catalog.h"

#include "coordinator/names/demangle.h"
#include "coordinator/site/sheet_html.h"
#include "proto/base/number.h"

#define NO_FILE UINT32_MAX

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

void remark_totals_encode(const struct remark_totals *totals, struct buffer *out)
{
    buffer_add_ulebs(
        out, (uint64_t[]){totals->all, totals->notable, totals->hottest, totals->hottest_notable},
        4);
}

void remark_totals_merge(struct remark_totals *totals, struct cursor *c)
{
    totals->all += cursor_uleb(c);
    totals->notable += cursor_uleb(c);
    totals->hottest = number_max(totals->hottest, cursor_uleb(c));
    totals->hottest_notable = number_max(totals->hottest_notable, cursor_uleb(c));
}

struct bytes catalog_string(const struct catalog *catalog, uint32_t id)
{
    uint32_t shared = interner_count(&catalog->remarks->strings);
    return id < shared ? remark_string(catalog->remarks, id)
                       : interner_get(&catalog->more_strings, id - shared);
}

const struct bytes *catalog_gloss(const struct catalog *catalog, struct bytes name)
{
    const struct bytes *gloss = glosses_find(&catalog->glosses, name);
    return gloss || !catalog->report ? gloss : glosses_find(&catalog->report->names.glosses, name);
}

struct bytes catalog_demangle(const struct catalog *catalog, struct bytes text,
                              struct buffer *scratch)
{
    const struct bytes *gloss = catalog_gloss(catalog, text);
    if (gloss)
        return *gloss;
    scratch->size = 0;
    demangle(text, scratch);
    return buffer_bytes(scratch);
}

struct bytes catalog_readable(const struct catalog *catalog, uint32_t id, struct buffer *scratch)
{
    return catalog_demangle(catalog, catalog_string(catalog, id), scratch);
}

const uint32_t *catalog_cell_ids(const struct catalog *catalog, const struct sheet *sheet)
{
    size_t index = 0;
    while (catalog->sheets.items[index] != sheet)
        index++;
    return catalog->cell_ids.items[index];
}

struct function_address catalog_address(const struct catalog *catalog, uint32_t function)
{
    const struct remark_namesake *namesake = namesake_of(catalog->remarks, function);
    uint32_t home = catalog->homes ? catalog->homes[function] : namesake ? 1 + namesake->file : 0;
    return (struct function_address){catalog_string(catalog, function),
                                     home ? catalog_string(catalog, home - 1) : BYTES("")};
}

uint64_t catalog_key(const struct catalog *catalog, uint32_t id)
{
    struct function_address address = catalog_address(catalog, id);
    return namesake_key(address.name, address.home);
}

static uint32_t add_string(struct catalog *catalog, struct bytes text, uint8_t roles)
{
    uint32_t id;
    if (!interner_find(&catalog->remarks->strings, text, &id))
        id =
            interner_count(&catalog->remarks->strings) + interner_add(&catalog->more_strings, text);
    if (id == catalog->roles.count)
        array_push(&catalog->roles, 0);
    catalog->roles.items[id] |= roles;
    return id;
}

// Until they are numbered, files have ids in order of arrival.
uint32_t catalog_add_file(struct catalog *catalog, struct bytes path, bool has_lines)
{
    uint32_t id = interner_add(&catalog->paths, path);
    if (id == catalog->files.count)
        array_push(&catalog->files, (struct site_file){.foreign = !ownership_owns_path(
                                                           &catalog->report->ownership, path)});
    catalog->files.items[id].has_lines |= has_lines;
    return id;
}

static void add_place(struct catalog *catalog, struct remark_place place)
{
    if (place.file == REMARK_NO_FILE)
        return;
    uint32_t *id = &catalog->file_of_string[place.file];
    if (*id == NO_FILE)
        *id = catalog_add_file(catalog, remark_string(catalog->remarks, place.file), true);
    if (place.line > catalog->files.items[*id].last_line)
        catalog->files.items[*id].last_line = place.line;
}

static void gather_remarks(struct catalog *catalog)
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
        catalog->roles.items[remark->function] = ROLE_FUNCTION;
        add_place(catalog, remark->place);
    }
    for (size_t i = 0; i < remarks->arguments.count; i++) {
        const struct remark_argument *argument = &remarks->arguments.items[i];
        if (catalog->report->names.names_function[argument->key])
            catalog->roles.items[argument->key] |= ROLE_NAMING_KEY;
        add_place(catalog, argument->place);
    }
    for (uint32_t i = 0; i < remarks->namesakes.count; i++) {
        const struct remark_namesake *namesake = &remarks->namesakes.items[i];
        catalog->roles.items[namesake->name] |= ROLE_FUNCTION;
        catalog->roles.items[remarks->first_namesake + i] = ROLE_FUNCTION;
        add_place(catalog, (struct remark_place){.file = namesake->file});
    }
    uint32_t wording;
    if (interner_find(&remarks->strings, BYTES("String"), &wording))
        catalog->roles.items[wording] |= ROLE_WORDING_KEY;
}

static void gather_column(struct catalog *catalog, const struct sheet *sheet, size_t index,
                          uint32_t *ids)
{
    const struct column *column = &sheet->layout.columns[index];
    bool has_lines = sheet_line_column(sheet, index) < sheet->layout.column_count;
    uint8_t roles = column->type == COLUMN_FUNCTION ? ROLE_IN_SHEET : 0;
    struct bytes previous = {0};
    uint32_t id = 0;
    for (size_t row = 0, rows = sheet_row_count(sheet); row < rows; row++) {
        struct bytes text = cell_bytes(sheet_row(sheet, row)[index]);
        if (!text.data || !text.size)
            continue;
        if (text.data != previous.data || text.size != previous.size)
            id = column->type == COLUMN_SOURCE ? catalog_add_file(catalog, text, has_lines)
                                               : add_string(catalog, text, roles);
        previous = text;
        ids[row * sheet->layout.column_count + index] =
            column_is_subject(column)
                ? namesake_in_file(catalog->remarks, id, sheet_home(sheet, row))
                : id;
    }
}

uint32_t *catalog_number_cells(struct catalog *catalog, const struct sheet *sheet)
{
    uint32_t *ids = memory_zeroed(sheet->cells.count, sizeof *ids);
    for (size_t column = 0; column < sheet->layout.column_count; column++)
        if (!column_is_number(&sheet->layout.columns[column]))
            gather_column(catalog, sheet, column, ids);
    return ids;
}

void catalog_add_sheet(struct catalog *catalog, const struct sheet *sheet)
{
    array_push(&catalog->sheets, sheet);
    array_push(&catalog->cell_ids, catalog_number_cells(catalog, sheet));
}

static void renumber_file_cells(const struct sheet *sheet, uint32_t *ids, const uint32_t *sorted)
{
    size_t step = sheet->layout.column_count;
    for (size_t column = 0; column < step; column++)
        if (sheet->layout.columns[column].type == COLUMN_SOURCE)
            for (size_t at = column; at < sheet->cells.count; at += step)
                if (sheet->cells.items[at].text && sheet->cells.items[at].number)
                    ids[at] = sorted[ids[at]];
}

void catalog_number_files(struct catalog *catalog)
{
    uint32_t *sorted = interner_sort(&catalog->paths);
    struct site_file *files =
        memory_copy(catalog->files.items, catalog->files.count, sizeof *files);
    for (size_t id = 0; id < catalog->files.count; id++)
        catalog->files.items[sorted[id]] = files[id];
    for (uint32_t id = 0; id < interner_count(&catalog->remarks->strings); id++)
        if (catalog->file_of_string[id] != NO_FILE)
            catalog->file_of_string[id] = sorted[catalog->file_of_string[id]];
    for (size_t i = 0; i < catalog->sheets.count; i++)
        renumber_file_cells(catalog->sheets.items[i], catalog->cell_ids.items[i], sorted);
    free(files);
    free(sorted);
    catalog->has_hotness = catalog->totals.hottest > 0;
    catalog->has_estimates = catalog->remarks->estimates && catalog->totals.all;
}

static void sum_up_remarks(struct catalog *catalog)
{
    size_t classes = catalog->topics->topics.count * STANDING_COMBINATIONS;
    catalog->tally.items = memory_zeroed(classes, sizeof *catalog->tally.items);
    catalog->tally.count = catalog->tally.capacity = classes;
    catalog->function_totals =
        memory_zeroed(catalog_string_count(catalog), sizeof *catalog->function_totals);
    for (size_t row = 0; row < catalog->shown.count; row++) {
        const struct remark *remark = selection_at(&catalog->shown, row);
        catalog->tally.items[catalog_class(catalog, row)]++;
        remark_totals_add(&catalog->totals, catalog, row);
        remark_totals_add(&catalog->function_totals[remark->function], catalog, row);
        if (remark_is_located(remark))
            remark_totals_add(
                &catalog->files.items[catalog->file_of_string[remark->place.file]].totals, catalog,
                row);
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

void catalog_begin(struct catalog *catalog, const struct report *report)
{
    const struct remark_table *remarks = report->remarks.table;
    *catalog = (struct catalog){report, remarks, remarks, .shown = report->remarks};
    judge_remarks(catalog);
    gather_remarks(catalog);
    sum_up_remarks(catalog);
}

void catalog_free(struct catalog *catalog)
{
    array_free(&catalog->files);
    free(catalog->standings);
    array_free(&catalog->slice_starts);
    array_free(&catalog->tally);
    free(catalog->function_totals);
    free(catalog->file_of_string);
    interner_free(&catalog->more_strings);
    glosses_free(&catalog->glosses);
    interner_free(&catalog->paths);
    array_free(&catalog->roles);
    for (size_t i = 0; i < catalog->cell_ids.count; i++)
        free(catalog->cell_ids.items[i]);
    array_free(&catalog->cell_ids);
    array_free(&catalog->sheets);
    sheet_list_free(&catalog->own_sheets);
}
