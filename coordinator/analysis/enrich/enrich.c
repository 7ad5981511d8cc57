#include "coordinator/analysis/enrich/enrich.h"

#include "coordinator/analysis/enrich/name_recovery.h"
#include "coordinator/analysis/enrich/object_repeats.h"
#include "coordinator/analysis/enrich/remark_heat.h"
#include "coordinator/analysis/enrich/remark_identity.h"
#include "coordinator/analysis/enrich/trace_identity.h"
#include "proto/model/object/function_table.h"

// Puts a copy in the table's place, as a snapshot would give it back, and returns that.
static void *take_copy(struct enriched *enriched, enum table_id id, unsigned threads)
{
    table_set_add_table(&enriched->copies, id, enriched->dataset.tables[id]);
    table_type_of(id)->finish(enriched->copies.tables[id], threads);
    enriched->dataset.tables[id] = enriched->copies.tables[id];
    return enriched->copies.tables[id];
}

// Their functions have tidy paths already, but the spellings are wanted too.
static void add_files_of_objects(struct file_names *files, const struct dataset *dataset)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    struct id_map seen = {0};
    for (size_t i = 0; i < functions->facts.count; i++) {
        size_t known = seen.keys.count;
        if (id_map_add(&seen, (uintptr_t)functions->facts.items[i].file.data) == known)
            file_names_add(files, functions->facts.items[i].file);
    }
    id_map_free(&seen);
    for (size_t i = 0; i < locations->units.count; i++)
        file_names_add(files, locations->units.items[i].name);
    for (size_t i = 0; i < locations->variable_files.count; i++)
        file_names_add(files, locations->variable_files.items[i]);
}

void enrich(struct enriched *enriched, const struct dataset *as_read, unsigned threads)
{
    *enriched = (struct enriched){.dataset = *as_read};
    struct dataset *dataset = &enriched->dataset;
    table_set_init(&enriched->copies);
    struct problem_table *problems = take_copy(enriched, TABLE_PROBLEMS, threads);
    object_repeats_list_units(dataset->tables[TABLE_LOCATIONS], problems);
    object_repeats_list_probes(dataset->tables[TABLE_PROBES], problems);

    dataset->files = &enriched->files;
    dataset->as_read = as_read;
    add_files_of_objects(&enriched->files, as_read);
    traces_identify(&enriched->traces, as_read->tables[TABLE_TRACES], &enriched->files);
    dataset->tables[TABLE_TRACES] = &enriched->traces;
    remarks_identify(&enriched->remarks, as_read, &enriched->files, problems);
    dataset->tables[TABLE_REMARKS] = &enriched->remarks;

    if (sample_names_are_hashed(dataset->tables[TABLE_SAMPLES]))
        recover_sample_names(take_copy(enriched, TABLE_SAMPLES, threads), dataset, true, threads);
    enriched->remarks.estimates = enriched->estimates = remark_heat_estimate(dataset);
}

void enriched_free(struct enriched *enriched)
{
    if (!enriched->dataset.as_read)
        return;
    table_set_free(&enriched->copies);
    free(enriched->estimates);
    identified_remarks_free(&enriched->remarks);
    trace_table_free(&enriched->traces);
    file_names_free(&enriched->files);
}
