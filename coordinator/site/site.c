#include "coordinator/site/site.h"

#include "coordinator/site/assets.h"
#include "coordinator/site/data.h"
#include "coordinator/site/overview.h"
#include "coordinator/site/page.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>

// Before demangling, which about triples it.
#define STRING_BYTES_PER_BLOCK (64 * KIB)
enum { BYTES_PER_STRING = 8 }; // so that a block of tiny strings is not endless

struct job {
    uint64_t (*write)(struct site_data *data, size_t index);
    size_t index;
};

struct site {
    struct site_data data;
    ARRAY(struct job) jobs;
    // Of all that is written. It is part of every address, so that a browser's cache never mixes
    // two nights' reports.
    _Atomic uint64_t stamp;
};

static void plan_slices(struct site *site, const struct sheet *sheet, size_t rows, size_t step)
{
    for (size_t first = 0; first < rows; first += step) {
        array_push(&site->jobs, (struct job){sheet ? data_write_cells : data_write_remarks,
                                             site->data.slices.count});
        array_push(
            &site->data.slices,
            (struct slice){.sheet = sheet, .first = first, .end = number_min(first + step, rows)});
    }
}

static void plan_strings(struct site *site)
{
    const struct catalog *catalog = site->data.catalog;
    site->data.name_hashes = memory_alloc(catalog_string_count(catalog), sizeof(uint32_t));
    uint64_t size = STRING_BYTES_PER_BLOCK;
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        if (size >= STRING_BYTES_PER_BLOCK) {
            size_t block = site->data.string_starts.count;
            if (block % STRING_BLOCKS_PER_PART == 0)
                array_push(&site->jobs,
                           (struct job){data_write_strings, block / STRING_BLOCKS_PER_PART});
            array_push(&site->data.string_starts, id);
            size = 0;
        }
        size += catalog_string(catalog, id).size + BYTES_PER_STRING;
    }
    array_push(&site->data.string_starts, catalog_string_count(catalog));
}

static void plan(struct site *site)
{
    const struct catalog *catalog = site->data.catalog;
    plan_slices(site, NULL, catalog->shown.count, REMARKS_PER_SLICE);
    for (size_t i = 0; i < catalog->sheets.count; i++) {
        const struct sheet *sheet = catalog->sheets.items[i];
        plan_slices(site, sheet, sheet_row_count(sheet), data_rows_per_slice(sheet));
    }
    plan_strings(site);
    for (size_t i = 0; i * FILES_PER_SOURCE_PART < interner_count(&catalog->paths); i++)
        array_push(&site->jobs, (struct job){data_write_sources, i});
}

static void run_job(void *context, size_t i)
{
    struct site *site = context;
    site->stamp += site->jobs.items[i].write(&site->data, site->jobs.items[i].index);
}

static void write_index(void *context, size_t which)
{
    struct site *site = context;
    site->stamp += (which == 0 ? data_write_functions : data_write_files)(&site->data);
}

static void write_asset(struct site *site, const char *name, struct bytes content)
{
    output_folder_write(site->data.folder, name, content);
    site->stamp += hash_bytes(content);
}

static void write_stamp(struct output_folder *folder, const char *stamp)
{
    struct part part = {0};
    part_add_text(&part, bytes_of(stamp));
    part_write(&part, folder, "stamp", 0);
}

static struct source_tally tally_sources(const struct catalog *catalog)
{
    struct source_tally tally = {0};
    for (uint32_t id = 0; id < interner_count(&catalog->paths); id++) {
        const struct site_file *file = &catalog->files.items[id];
        if (file->sought)
            source_tally_add(&tally, interner_get(&catalog->paths, id), file->status);
    }
    return tally;
}

static void site_free(struct site *site)
{
    for (size_t i = 0; i < site->data.slices.count; i++) {
        id_map_free(&site->data.slices.items[i].functions);
        id_map_free(&site->data.slices.items[i].files);
    }
    array_free(&site->data.slices);
    array_free(&site->data.string_starts);
    free(site->data.name_hashes);
    array_free(&site->jobs);
    source_finder_free(site->data.finder);
}

void site_write(const struct report *report, const struct site_settings *settings,
                struct output_folder *folder)
{
    struct catalog catalog;
    catalog_build(&catalog, report);
    struct site site = {.data = {.catalog = &catalog, .folder = folder}};
    site.data.finder = source_finder_new(&settings->sources, settings->input_paths, catalog.remarks,
                                         report->dataset->files);
    plan(&site);
    parallel_for(site.jobs.count, report->threads, run_job, &site);
    parallel_for(2, report->threads, write_index, &site);
    site.stamp += data_write_manifest(&site.data, !settings->no_highlight);

    page_write_stylesheet(folder);
    write_asset(&site, "site/site.js", asset_site_js);
    if (!settings->no_highlight)
        write_asset(&site, "site/prism.js", asset_prism_js);

    struct source_tally sources = tally_sources(&catalog);
    source_tally_complain(&sources);
    char *stamp = memory_printf("%" PRIx64, (uint64_t)site.stamp);
    write_stamp(folder, stamp);
    overview_write(&catalog, &sources, settings->hottest_on_index, stamp, folder);
    free(stamp);
    site_free(&site);
    catalog_free(&catalog);
}
