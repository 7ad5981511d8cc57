// Cuts the tables into slices.
#include "coordinator/site/data.h"

#include "coordinator/site/leaders.h"

// The most that a browser gets through in about half a second.
#define SMALL_STRING_BYTES (32 * MIB)
enum { SMALL_REMARKS = 1 << 19, SMALL_CELLS = 1 << 22, SMALL_FILES = 1 << 13 };

// Before demangling, which about triples it.
#define STRING_BYTES_PER_PART MIB
enum { BYTES_PER_STRING = 8 }; // so that a part of tiny strings is not endless

// Loading a script costs as much as reading 200 KB, so no slice is tiny.
static const struct data_layout small_layout = {false, 65536, 131072};
static const struct data_layout indexed_layout = {true, 16384, 32768};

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

static bool is_small(const struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    size_t cells = 0;
    for (size_t i = 0; i < catalog->sheets.count; i++)
        cells += catalog->sheets.items[i]->cells.count;
    return catalog->shown.count <= SMALL_REMARKS && cells <= SMALL_CELLS &&
           catalog->files.count <= SMALL_FILES &&
           data->string_starts.count - 1 <= SMALL_STRING_BYTES / STRING_BYTES_PER_PART;
}

static void plan_slices(struct site_data *data, struct slice slice, size_t rows, size_t step)
{
    for (slice.first = 0; slice.first < rows; slice.first += step) {
        slice.end = number_min(slice.first + step, rows);
        array_push(&data->slices, slice);
    }
}

void data_plan(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    plan_shared_strings(data);
    data->layout = is_small(data) ? small_layout : indexed_layout;
    if (data->layout.indexed)
        array_free(&data->string_starts);
    data->name_hashes = memory_alloc(catalog_string_count(catalog), sizeof(uint32_t));

    plan_slices(data, (struct slice){.kind = SLICE_REMARKS}, catalog->shown.count,
                data->layout.remarks_per_slice);
    for (size_t i = 0; i < catalog->sheets.count; i++) {
        const struct sheet *sheet = catalog->sheets.items[i];
        size_t step = data_rows_per_slice(data, sheet);
        plan_slices(data, (struct slice){.kind = SLICE_CELLS, .sheet = sheet},
                    sheet_row_count(sheet), step);
        if (data->layout.indexed && leaders_per_column(sheet, step))
            array_push(&data->slices, (struct slice){.kind = SLICE_LEADERS, .sheet = sheet});
    }
    data->first_file_slice = data->slices.count;
    plan_slices(data, (struct slice){.kind = SLICE_FILES}, catalog->files.count, FILES_PER_SLICE);
    data->searched_slices = data->slices.count;
}

static void plan_digest(struct site_data *data, struct digest *digest)
{
    digest->first_slice = data->slices.count;
    plan_slices(data, (struct slice){.kind = SLICE_DIGEST, .digest = digest}, digest->bundles.count,
                data->layout.remarks_per_slice);
    digest->end_slice = data->slices.count;
}

void data_plan_copies(struct site_data *data)
{
    struct scattered *scattered = &data->scattered;
    scattered->first_slice = data->slices.count;
    plan_slices(data,
                (struct slice){.kind = SLICE_SCATTERED, .scattered = scattered->rows.ids.items},
                scattered->rows.ids.count, data->layout.remarks_per_slice);
    for (size_t order = 0; order < ORDER_COUNT; order++)
        plan_digest(data, &data->digests.of_order[order]);
    for (size_t id = 0; id < data->digests.of_file.count; id++)
        plan_digest(data, &data->digests.of_file.items[id]);
}

void data_free(struct site_data *data)
{
    for (size_t i = 0; i < data->slices.count; i++) {
        array_free(&data->slices.items[i].functions.ids);
        array_free(&data->slices.items[i].files.ids);
        free(data->slices.items[i].signature);
    }
    array_free(&data->slices);
    array_free(&data->string_starts);
    free(data->name_hashes);
    scattered_free(&data->scattered);
    digests_free(&data->digests);
    source_finder_free(data->finder);
}
