// Cuts the tables into slices.
#include "coordinator/site/data.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/site/catalog_share.h"
#include "coordinator/site/function_sheet.h"
#include "coordinator/site/giants.h"
#include "coordinator/site/glossary.h"
#include "coordinator/site/leaders.h"
#include "coordinator/site/long_sheets.h"

// The most that a browser gets through in about half a second, besides SMALL_BUILD_ROWS.
enum { SMALL_CELLS = 1 << 22, SMALL_FILES = 1 << 13, SMALL_FUNCTIONS = 1 << 17 };

// Before demangling, which about triples it.
#define STRING_BYTES_PER_PART MIB
enum { BYTES_PER_STRING = 8 }; // so that a part of tiny strings is not endless

// Loading a script costs as much as reading 200 KB, so no slice is tiny.
enum { SMALL_REMARKS_PER_SLICE = 65536, SMALL_CELLS_PER_SLICE = 131072 };
enum { CELLS_PER_SLICE = 32768, FEWEST_CELLS_PER_SLICE = 512 };

// A source page loads this many rather than a digest, which cannot sum up the functions.
enum { SLICES_OF_A_PLAIN_FILE = 4 };

size_t data_rows_per_slice(const struct site_data *data, size_t columns)
{
    return number_divide_up(data->catalog->indexed ? number_max(CELLS_PER_SLICE / data->plan.grain,
                                                                FEWEST_CELLS_PER_SLICE)
                                                   : SMALL_CELLS_PER_SLICE,
                            columns);
}

static void plan_shared_strings(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    uint64_t size = STRING_BYTES_PER_PART;
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        if (size >= STRING_BYTES_PER_PART) {
            array_push(&data->string_starts, id);
            size = 0;
        }
        size += catalog_string(catalog, id).size + BYTES_PER_STRING;
    }
    array_push(&data->string_starts, catalog_string_count(catalog));
}

void data_plan_size(struct site_data *data)
{
    const struct report *report = data->catalog->report;
    size_t cells = 0;
    for (size_t i = 0; i < report->sheets.sheets.count; i++) {
        const struct sheet *sheet = report->sheets.sheets.items[i];
        cells += sheet_total_rows(sheet) * sheet->layout.column_count;
    }
    data->plan.grain = data->blocks->grain;
    data->catalog->indexed =
        report->dataset->board || cells > SMALL_CELLS ||
        report->dataset->census[CENSUS_ROWS] > SMALL_BUILD_ROWS / data->plan.grain;
}

static bool has_few_names(const struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    uint64_t size = 0, functions = 0;
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        size += catalog_string(catalog, id).size + BYTES_PER_STRING;
        functions += (catalog->roles.items[id] & (ROLE_FUNCTION | ROLE_IN_SHEET)) != 0;
    }
    for (uint32_t id = 0; id < catalog->files.count; id++)
        size += interner_get(&catalog->paths, id).size;
    return catalog->files.count <= SMALL_FILES && functions <= SMALL_FUNCTIONS &&
           size <= SMALL_STRING_BYTES;
}

// Frees `ids`.
static struct id_list order_by_text(const struct catalog *catalog, uint64_t *ids, size_t count)
{
    struct id_list list = {0};
    struct sort_entry *order = glossary_order(catalog, ids, count);
    for (size_t i = 0; i < count; i++)
        array_push(&list.ids, (uint32_t)ids[order[i].id]);
    free(order);
    free(ids);
    return list;
}

static void list_namesakes(struct site_data *data)
{
    const struct remark_table *remarks = data->catalog->remarks;
    ARRAY(uint64_t) ids = {0};
    for (size_t i = 0; i < remarks->namesakes.count; i++)
        if (!i || remarks->namesakes.items[i].name != *array_last(&ids))
            array_push(&ids, remarks->namesakes.items[i].name);
    struct id_list names = order_by_text(data->catalog, ids.items, ids.count);
    for (size_t i = 0; i < names.ids.count; i++)
        for (uint32_t end, id = namesakes_called(remarks, names.ids.items[i], &end); id < end; id++)
            array_push(&data->namesakes.ids, id);
    array_free(&names.ids);
}

// Of a report that is not indexed.
static struct sheet *list_functions(struct catalog *catalog)
{
    ARRAY(uint64_t) ids = {0};
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++)
        if (catalog_has_remarks(catalog, id) || catalog_lists(catalog, id))
            array_push(&ids, id);
    struct id_list functions = order_by_text(catalog, ids.items, ids.count);
    struct sheet *sheet = function_sheet_build(catalog, &functions);
    array_free(&functions.ids);
    function_sheet_sort(sheet);
    return sheet;
}

// Returns the first of them.
static uint32_t plan_slices(struct site_data *data, struct slice slice, size_t rows, size_t step)
{
    size_t first = data->slices.count;
    for (slice.first = 0; slice.first < rows; slice.first += step) {
        slice.end = number_min(slice.first + step, rows);
        array_push(&data->slices, slice);
    }
    return (uint32_t)first;
}

// For others to fill in.
static uint32_t reserve_slices(struct site_data *data, enum slice_kind kind, size_t count)
{
    return plan_slices(data, (struct slice){.kind = kind}, count, 1);
}

// The sheet's slices end a run that starts at `first`.
static void plan_sheet(struct site_data *data, const struct sheet *sheet, size_t first)
{
    size_t step = data_rows_per_slice(data, sheet->layout.column_count);
    bool is_long = long_sheets_place(data, sheet, data->slices.count);
    plan_slices(data, (struct slice){SLICE_CELLS, is_long ? NULL : data->catalog, .sheet = sheet},
                is_long ? sheet_total_rows(sheet) : sheet_row_count(sheet), step);
    array_push(&data->sheet_slices,
               (struct slice_run){(uint32_t)first, (uint32_t)(data->slices.count - first)});
    if (sheet == data->bare_functions)
        reserve_slices(data, SLICE_LEADERS, 1);
    else if (is_long)
        array_push(&data->slices, (struct slice){SLICE_LEADERS, data->catalog, sheet,
                                                 .end = sheet_row_count(sheet)});
    else if (data->catalog->indexed && leaders_are_needed(sheet, step))
        array_push(&data->slices, (struct slice){SLICE_LEADERS, data->catalog, .sheet = sheet});
}

// How many functions and remarks each of its blocks has, but for the giants; the name and key of
// each of those; and then its picks.
struct buffer data_survey(const struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    struct buffer survey = {0}, giants = {0};
    // The coordinator of a build that is split has all blocks, and none of their remarks.
    const struct board *board = catalog->report->dataset->board;
    size_t count = !board || board_is_partitions(board) ? data->blocks->own.count : 0;
    uint64_t *counts = memory_zeroed(2 * count, sizeof *counts);
    for (uint32_t id = 0; id < interner_count(&catalog->remarks->strings); id++) {
        if (!catalog->function_totals[id].all)
            continue;
        if (is_giant(catalog, id)) {
            buffer_add_sized(&giants, catalog_string(catalog, id));
            buffer_add_uleb(&giants, catalog_key(catalog, id));
            continue;
        }
        size_t block = blocks_find(data->blocks, catalog_string(catalog, id));
        counts[2 * block]++;
        counts[2 * block + 1] += catalog->function_totals[id].all;
    }
    buffer_add_uleb(&survey, count);
    buffer_add_ulebs(&survey, counts, 2 * count);
    buffer_add_sized(&survey, buffer_bytes(&giants));
    buffer_free(&giants);
    free(counts);
    slice_cuts_pick(catalog, data->blocks->grain, &survey);
    return survey;
}

static void read_surveys(struct site_data *data)
{
    struct site_plan *plan = &data->plan;
    for (size_t i = 0; i < data->blocks->own.count; i++)
        array_push(&plan->blocks,
                   (struct block_slices){.name = block_hash(&data->blocks->own.items[i])});
    size_t next = 0;
    struct id_map giants = {0};
    for (struct letters letters =
             board_letters(data->catalog->report->dataset->board, LETTER_PLAN, data_survey(data));
         letters_next(&letters);) {
        struct cursor *c = &letters.c;
        for (size_t left = cursor_below(c, plan->blocks.count - next + 1); left; left--) {
            plan->blocks.items[next].functions += cursor_uleb32(c);
            plan->blocks.items[next++].remarks = cursor_uleb32(c);
        }
        for (struct cursor listed = cursor_slice(c, cursor_uleb(c)); cursor_left(&listed);) {
            size_t block = blocks_find(data->blocks, cursor_sized(&listed)),
                   known = giants.keys.count;
            plan->blocks.items[block].functions +=
                id_map_add(&giants, cursor_uleb(&listed)) == known;
        }
        slice_cuts_add_picks(&plan->cuts, data->catalog, c);
    }
    id_map_free(&giants);
    slice_cuts_choose(&plan->cuts);
}

static void find_digested_files(struct site_plan *plan)
{
    const struct slice_cut *cuts = plan->cuts.all.items;
    for (size_t i = 0, run = 0; i < plan->cuts.all.count && cuts[i].place.file != REMARK_NO_FILE;
         i++) {
        run = i && cuts[i].place.file == cuts[i - 1].place.file ? run + 1 : 1;
        if (run == SLICES_OF_A_PLAIN_FILE)
            array_push(&plan->digested_files.ids, cuts[i].place.file);
    }
}

static void plan_copies(struct site_data *data)
{
    struct site_plan *plan = &data->plan;
    for (struct block_slices *block = plan->blocks.items;
         block < plan->blocks.items + plan->blocks.count; block++)
        block->first_copies =
            reserve_slices(data, SLICE_SCATTERED,
                           number_divide_up(block->remarks, REMARKS_PER_SLICE / plan->grain));
    find_digested_files(plan);
    plan->first_digest =
        reserve_slices(data, SLICE_DIGEST, ORDER_COUNT + plan->digested_files.ids.count);
}

void data_plan(struct site_data *data)
{
    struct catalog *catalog = data->catalog;
    struct site_plan *plan = &data->plan;
    catalog->indexed = catalog->indexed || !has_few_names(data);
    list_namesakes(data);
    const struct sheet *functions;
    if (catalog->indexed) {
        data->bare_functions = functions =
            long_sheets_gather_one(data, bare_search_list(&data->bare_search, catalog));
        read_surveys(data);
        slice_cuts_apply(&plan->cuts, catalog);
    } else {
        for (size_t row = 0; row < catalog->shown.count; row += SMALL_REMARKS_PER_SLICE)
            array_push(&catalog->slice_starts, (uint32_t)row);
        array_push(&catalog->slice_starts, (uint32_t)catalog->shown.count);
        plan_shared_strings(data);
        catalog->functions = functions = list_functions(catalog);
    }
    catalog_add_sheet(catalog, functions);

    reserve_slices(data, SLICE_REMARKS, data_remark_slices(data));
    for (size_t i = 0; i < catalog->listed_sheets; i++)
        plan_sheet(data, catalog->sheets.items[i], data->slices.count);
    size_t first = data->slices.count, step = data_rows_per_slice(data, FUNCTION_COLUMN_COUNT);
    for (size_t i = 0; i < plan->blocks.count; i++)
        plan->blocks.items[i].first_cells = reserve_slices(
            data, SLICE_CELLS, number_divide_up(plan->blocks.items[i].functions, step));
    plan_sheet(data, functions, first);
    data->first_file_slice = plan_slices(data, (struct slice){.kind = SLICE_FILES},
                                         catalog->files.count, FILES_PER_SLICE);
    plan->first_digest = plan->searched_slices = data->slices.count;
    if (catalog->indexed)
        plan_copies(data);
}

void data_plan_encode(const struct site_data *data, struct buffer *out)
{
    const struct site_plan *plan = &data->plan;
    catalog_encode_files(data->catalog, out);
    slice_cuts_encode(&plan->cuts, out);
    buffer_add_ulebs(out, (uint64_t[]){plan->grain - 1, plan->first_digest, plan->blocks.count}, 3);
    for (size_t i = 0; i < plan->blocks.count; i++)
        buffer_add_ulebs(out,
                         (uint64_t[]){plan->blocks.items[i].name, plan->blocks.items[i].first_cells,
                                      plan->blocks.items[i].first_copies},
                         3);
}

void data_plan_decode(struct site_data *data, struct cursor *c)
{
    struct site_plan *plan = &data->plan;
    catalog_decode_files(data->catalog, c);
    slice_cuts_decode(&plan->cuts, c);
    plan->grain = 1 + (unsigned)cursor_below(c, ROWS_PER_SAMPLE);
    plan->first_digest = cursor_uleb32(c);
    size_t own = data->blocks ? data->blocks->own.count : 0;
    for (size_t left = cursor_count(c, 3); left; left--) {
        struct block_slices block = {.name = cursor_uleb(c)};
        block.first_cells = cursor_uleb32(c);
        block.first_copies = cursor_uleb32(c);
        if (plan->blocks.count < own &&
            block.name == block_hash(&data->blocks->own.items[plan->blocks.count]))
            array_push(&plan->blocks, block);
    }
    if (data_remark_slices(data) > plan->first_digest || plan->blocks.count < own)
        cursor_fail(c, "the plan of the HTML report does not fit its partitions");
    if (!cursor_ok(c))
        return;
    find_digested_files(plan);
    reserve_slices(data, SLICE_REMARKS, data_remark_slices(data));
    reserve_slices(data, SLICE_DIGEST,
                   plan->first_digest + ORDER_COUNT + plan->digested_files.ids.count -
                       data->slices.count);
}

void data_free(struct site_data *data)
{
    for (size_t i = 0; i < data->slices.count; i++) {
        struct slice *slice = &data->slices.items[i];
        array_free(&slice->digest.bundles);
        array_free(&slice->functions.ids);
        array_free(&slice->files.ids);
        free(slice->signature);
    }
    array_free(&data->slices);
    slice_cuts_free(&data->plan.cuts);
    array_free(&data->plan.blocks);
    array_free(&data->plan.digested_files.ids);
    array_free(&data->scattered.ids);
    free(data->copies);
    buffer_free(&data->own_leaders);
    if (data->finder)
        source_finder_free(data->finder);
    array_free(&data->function_lists.all);
    pile_free(&data->signatures);
    bare_search_free(&data->bare_search);
    array_free(&data->sheet_slices);
    array_free(&data->string_starts);
    array_free(&data->namesakes.ids);
}
