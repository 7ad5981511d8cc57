#include "coordinator/site/site.h"

#include "coordinator/report/told_names.h"
#include "coordinator/site/assets.h"
#include "coordinator/site/catalog_share.h"
#include "coordinator/site/function_sheet.h"
#include "coordinator/site/giants.h"
#include "coordinator/site/long_sheets.h"
#include "coordinator/site/overview.h"
#include "coordinator/site/page.h"
#include "coordinator/site/site_stages.h"
#include "proto/base/number.h"

#include <inttypes.h>

struct site {
    struct catalog catalog;
    struct site_data data;
    struct site_candidates candidates; // if the build is split
};

struct site *site_begin(const struct report *report)
{
    struct site *site = memory_zeroed(1, sizeof *site);
    struct board *board = report->dataset->board;
    site->data =
        (struct site_data){&site->catalog, report->dataset->blocks, .threads = report->threads};
    catalog_begin(&site->catalog, report);
    if (board_listens(board)) {
        catalog_share(&site->catalog);
        function_sheet_share(&site->catalog);
        giants_share(&site->catalog);
        struct buffer survey = data_survey(&site->data);
        board_send(board, LETTER_PLAN, buffer_bytes(&survey));
        buffer_free(&survey);
    }
    return site;
}

void site_write_partition(struct site *site)
{
    site_run_partition(&site->data);
}

void site_free(struct site *site)
{
    if (!site)
        return;
    unpacked_rows_free(&site->candidates.of_orders);
    unpacked_rows_free(&site->candidates.hottest);
    long_sheets_free(&site->data);
    data_free(&site->data);
    catalog_free(&site->catalog);
    free(site);
}

static void plan(struct site *site)
{
    const struct depot *depot = site->catalog.report->dataset->depot;
    site->data.signatures = (struct pile){"n", .depot = depot};
    bare_search_begin(&site->data.bare_search, depot);
    data_plan_size(&site->data);
    long_sheets_gather(&site->data);
    catalog_receive(&site->catalog, &site->data.bare_search);
    catalog_number_files(&site->catalog);
    data_plan(&site->data);
}

static size_t shared_string_parts(const struct site_data *data)
{
    return data->string_starts.count ? data->string_starts.count - 1 : 0;
}

static size_t namesake_parts(const struct site_data *data)
{
    return number_divide_up(data->namesakes.ids.count, NAMESAKES_PER_PART);
}

// For an indexed report of a build that is not split.
static uint64_t choose_digests(struct site_data *data, size_t index)
{
    if (index)
        data_claim_file_digest(data, index - 1, data->catalog);
    else
        data_claim_order_digests(data, data->catalog);
    return 0;
}

static void plan_function_leaders(struct site_data *data)
{
    struct catalog *catalog = data->catalog;
    size_t step = data_rows_per_slice(data, FUNCTION_COLUMN_COUNT);
    uint64_t total = sheet_total_rows(data->bare_functions);
    for (size_t i = 0; i < data->plan.blocks.count; i++)
        total += data->plan.blocks.items[i].functions;
    struct buffer bare = {0};
    function_sheet_add_leaders(data->bare_functions, step, &bare);
    struct sheet *leaders = function_sheet_of_leaders(catalog, step, data->own_leaders, bare);
    data->own_leaders = (struct buffer){0};
    leaders->rows_elsewhere = total - sheet_row_count(leaders);
    catalog_add_sheet(catalog, catalog->functions = leaders);
    struct slice_run slices = *array_last(&data->sheet_slices);
    data->slices.items[slices.first + slices.count] =
        (struct slice){SLICE_LEADERS, catalog, leaders, .end = sheet_row_count(leaders)};
}

enum { INDEXES = 2 };

// The indexes keep one thread busy, so the others write the texts.
static uint64_t write_index_or_texts(struct site_data *data, size_t index)
{
    if (index < INDEXES)
        return (index == 0 ? data_write_functions : data_write_files)(data);
    index -= INDEXES;
    return index < shared_string_parts(data)
               ? data_write_shared_strings(data, index)
               : data_write_namesakes(data, index - shared_string_parts(data));
}

static bool is_in_catalog(const void *context, struct bytes name)
{
    const struct catalog *catalog = context;
    uint32_t id;
    return interner_find(&catalog->more_strings, name, &id) ||
           interner_find(&catalog->remarks->strings, name, &id);
}

// False if a stage on the workers failed.
static bool write_data(struct site *site, const struct site_settings *settings)
{
    struct site_data *data = &site->data;
    const struct catalog *catalog = &site->catalog;
    struct board *board = catalog->report->dataset->board;
    data_run(data, data_write_sources,
             number_divide_up(catalog->files.count, FILES_PER_SOURCE_PART));
    if (board) {
        site_stages_run(data, settings->hottest_on_index, &site->candidates);
        if (!depot_ok(board_depot(board)))
            return false;
        data_claim_order_digests(data, &site->candidates.of_orders.catalog);
    } else if (catalog->indexed) {
        data_plan_blocks(data);
        data_run(data, choose_digests, 1 + data->plan.digested_files.ids.count);
    }
    if (catalog->indexed)
        plan_function_leaders(data);
    told_names_recall(catalog->report, &site->catalog.glosses, is_in_catalog, catalog);
    data_claim_remarks(data, catalog);
    long_sheets_write(data, settings->farm);
    data_write_slices(data);
    data_run(data, write_index_or_texts,
             INDEXES + shared_string_parts(data) + namesake_parts(data));
    board_drop_letters(board);
    data->stamp += data_write_grams(data);
    data->stamp += data_write_manifest(data, !settings->no_highlight);
    return true;
}

static void write_asset(struct site *site, const char *name, struct bytes content)
{
    output_folder_write(site->data.sink.folder, name, content);
    site->data.stamp += hash_bytes(content);
}

static void write_stamp(struct output_folder *folder, const char *stamp)
{
    struct part part = {0};
    part_add_text(&part, bytes_of(stamp));
    part_write(&part, (struct part_sink){.folder = folder}, "stamp", 0);
}

static struct source_tally tally_sources(const struct catalog *catalog)
{
    struct source_tally tally = {0};
    for (uint32_t id = 0; id < interner_count(&catalog->paths); id++) {
        const struct site_file *file = &catalog->files.items[id];
        if (file->has_lines)
            source_tally_add(&tally, interner_get(&catalog->paths, id), file->status);
    }
    return tally;
}

void site_write(struct site *site, const struct site_settings *settings,
                struct output_folder *folder)
{
    const struct catalog *catalog = &site->catalog;
    const struct dataset *dataset = catalog->report->dataset;
    plan(site);
    site->data.sink.folder = folder;
    site->data.finder = source_finder_new(&settings->sources, settings->input_paths,
                                          catalog->remarks, dataset->files);
    if (!write_data(site, settings))
        return;
    page_write_stylesheet(folder);
    write_asset(site, "site/site.js", asset_site_js);
    if (!settings->no_highlight)
        write_asset(site, "site/prism.js", asset_prism_js);

    struct source_tally sources = tally_sources(catalog);
    source_tally_complain(&sources);
    char *stamp = memory_printf("%" PRIx64, (uint64_t)site->data.stamp);
    write_stamp(folder, stamp);
    overview_write(catalog, &sources, dataset->board ? &site->candidates.hottest.catalog : catalog,
                   settings->hottest_on_index, stamp, folder);
    free(stamp);
}
