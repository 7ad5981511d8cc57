#include "coordinator/site/site.h"

#include "coordinator/site/assets.h"
#include "coordinator/site/data.h"
#include "coordinator/site/overview.h"
#include "coordinator/site/page.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>

// A source page loads this many rather than a digest, which cannot sum up the functions.
enum { SLICES_OF_A_PLAIN_FILE = 4 };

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

static void add_jobs(struct site *site, uint64_t (*write)(struct site_data *, size_t), size_t count)
{
    for (size_t i = 0; i < count; i++)
        array_push(&site->jobs, (struct job){write, i});
}

static void run_job(void *context, size_t i)
{
    struct site *site = context;
    site->stamp += site->jobs.items[i].write(&site->data, site->jobs.items[i].index);
}

static void run_jobs(struct site *site)
{
    parallel_for(site->jobs.count, site->data.catalog->report->threads, run_job, site);
    site->jobs.count = 0;
}

static uint64_t choose_copies(struct site_data *data, size_t which)
{
    if (which == 0)
        digests_of_orders(&data->digests, data->catalog);
    else if (which == 1)
        scattered_gather(&data->scattered, data->catalog, data->layout.remarks_per_slice);
    else
        digests_of_files(&data->digests, data->catalog,
                         SLICES_OF_A_PLAIN_FILE * data->layout.remarks_per_slice);
    return 0;
}

static uint64_t write_slice(struct site_data *data, size_t index)
{
    const struct slice *slice = &data->slices.items[index];
    if (slice->kind == SLICE_FILES)
        return 0; // it lists the other slices, so it follows them
    return (slice->sheet ? data_write_cells : data_write_remarks)(data, index);
}

static uint64_t write_index(struct site_data *data, size_t which)
{
    return (which == 0 ? data_write_functions : data_write_files)(data);
}

static void write_data(struct site *site, bool highlight)
{
    struct site_data *data = &site->data;
    const struct catalog *catalog = data->catalog;
    data_plan(data);
    if (data->layout.indexed)
        add_jobs(site, choose_copies, 3);
    else
        add_jobs(site, data_write_shared_strings, data->string_starts.count - 1);
    add_jobs(site, data_hash_names,
             number_divide_up(catalog_string_count(catalog), NAMES_PER_HASH_JOB));
    add_jobs(site, data_write_namesakes,
             number_divide_up(catalog->remarks->namesakes.count, NAMESAKES_PER_PART));
    add_jobs(site, data_write_sources,
             number_divide_up(catalog->files.count, FILES_PER_SOURCE_PART));
    run_jobs(site);

    data_plan_copies(data);
    add_jobs(site, write_slice, data->slices.count);
    run_jobs(site);
    add_jobs(site, write_index, 2);
    run_jobs(site);
    add_jobs(site, data_write_grams, data_gram_shards(data));
    run_jobs(site);
    site->stamp += data_write_manifest(data, highlight);
    array_free(&site->jobs);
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

void site_write(const struct report *report, const struct site_settings *settings,
                struct output_folder *folder)
{
    struct catalog catalog;
    catalog_build(&catalog, report);
    struct site site = {.data = {.catalog = &catalog, .folder = folder}};
    site.data.finder = source_finder_new(&settings->sources, settings->input_paths, catalog.remarks,
                                         report->dataset->files);
    write_data(&site, !settings->no_highlight);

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
    data_free(&site.data);
    catalog_free(&catalog);
}
