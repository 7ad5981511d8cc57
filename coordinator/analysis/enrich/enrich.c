#include "coordinator/analysis/enrich/enrich.h"

#include "coordinator/analysis/enrich/name_recovery.h"
#include "coordinator/analysis/enrich/object_repeats.h"
#include "coordinator/analysis/enrich/remark_heat.h"
#include "coordinator/analysis/enrich/remark_identity.h"
#include "coordinator/analysis/enrich/trace_identity.h"
#include "proto/model/object/function_table.h"

// Puts a copy in the table's place, as a snapshot would give it back, and returns that.
static void *take_copy(struct dataset *dataset, enum table_id id, unsigned threads)
{
    const struct table_type *type = table_type_of(id);
    void *copy = type->create();
    struct input input = {.path = "", .kind = INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    struct buffer segment = {0};
    size_t count = type->segment_count(dataset->tables[id]);
    for (uint32_t i = 0; i < count; i++, segment.size = 0) {
        type->encode(dataset->tables[id], i, &segment);
        type->merge(copy, buffer_bytes(&segment), &(struct origin){&input, 1, i},
                    &(struct error){0});
    }
    buffer_free(&segment);
    type->finish(copy, threads);
    dataset->tables[id] = copy;
    return copy;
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
}

void enrich(struct enriched *enriched, const struct dataset *as_read, unsigned threads)
{
    *enriched = (struct enriched){.dataset = *as_read};
    struct dataset *dataset = &enriched->dataset;
    enriched->problems = take_copy(dataset, TABLE_PROBLEMS, threads);
    object_repeats_list_units(dataset->tables[TABLE_LOCATIONS], enriched->problems);
    object_repeats_list_probes(dataset->tables[TABLE_PROBES], enriched->problems);

    dataset->files = &enriched->files;
    dataset->as_read = as_read;
    add_files_of_objects(&enriched->files, as_read);
    traces_identify(&enriched->traces, as_read->tables[TABLE_TRACES], &enriched->files);
    dataset->tables[TABLE_TRACES] = &enriched->traces;
    remarks_identify(&enriched->remarks, as_read, &enriched->files, enriched->problems);
    dataset->tables[TABLE_REMARKS] = &enriched->remarks;

    if (sample_names_are_hashed(dataset->tables[TABLE_SAMPLES])) {
        enriched->samples = take_copy(dataset, TABLE_SAMPLES, threads);
        recover_sample_names(enriched->samples, dataset, true, threads);
    }
    enriched->remarks.estimates = enriched->estimates = remark_heat_estimate(dataset);
}

void enriched_free(struct enriched *enriched)
{
    if (enriched->problems)
        table_type_of(TABLE_PROBLEMS)->destroy(enriched->problems);
    if (enriched->samples)
        table_type_of(TABLE_SAMPLES)->destroy(enriched->samples);
    free(enriched->estimates);
    identified_remarks_free(&enriched->remarks);
    trace_table_free(&enriched->traces);
    file_names_free(&enriched->files);
}
