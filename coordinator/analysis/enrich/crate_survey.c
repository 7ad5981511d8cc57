#include "coordinator/analysis/enrich/crate_survey.h"

#include "coordinator/analysis/enrich/call_site.h"
#include "proto/base/id_map.h"
#include "proto/base/sort.h"

struct survey {
    const struct remark_table *table;
    struct id_map inlined; // host << 32 | the function inlined there
    struct id_map known;   // the definitions so far
    struct buffer definitions;
};

static void add_definition(struct survey *survey, struct remark_place place, uint32_t function)
{
    if (place.file == REMARK_NO_FILE || !place.line)
        return;
    struct bytes file = remark_string(survey->table, place.file);
    size_t known = survey->known.keys.count;
    uint64_t key = hash_mix(hash_mix(0, sort_pair(place.file, place.line)), function);
    if (!remark_path_is_in_crate(file) || id_map_add(&survey->known, key) < known)
        return;
    buffer_add_sized(&survey->definitions, file);
    buffer_add_uleb(&survey->definitions, place.line);
    buffer_add_sized(&survey->definitions, remark_string(survey->table, function));
}

static void survey_rows(struct survey *survey)
{
    const struct remark_table *table = survey->table;
    uint32_t marker = UINT32_MAX, callee_key = UINT32_MAX;
    call_site_marker(table, &marker);
    interner_find(&table->strings, BYTES("Callee"), &callee_key);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (!row->place.column) // a remark on the function as a whole
            add_definition(survey, row->place, row->function);
        struct call_site site;
        if (!call_site_of(table, row, marker, &site))
            continue;
        add_definition(survey, (struct remark_place){row->place.file, site.function_line, 0},
                       site.function);
        id_map_add(&survey->inlined, sort_pair(row->function, site.function));
        const struct remark_argument *callee = remark_find_argument(table, row, callee_key);
        if (callee)
            id_map_add(&survey->inlined, sort_pair(row->function, callee->value));
    }
}

struct buffer crate_survey(const struct remark_table *table)
{
    struct survey survey = {.table = table};
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        if (argument->place.line && remark_key_names_function(remark_string(table, argument->key)))
            add_definition(&survey, argument->place, argument->value);
    }
    survey_rows(&survey);
    struct buffer letter = {0};
    buffer_add_uleb(&letter, survey.inlined.keys.count);
    for (size_t i = 0; i < survey.inlined.keys.count; i++) {
        uint64_t pair = survey.inlined.keys.items[i];
        buffer_add_little_endian(&letter, hash_bytes(remark_string(table, pair >> 32)),
                                 sizeof(uint64_t));
        buffer_add_little_endian(&letter, hash_bytes(remark_string(table, (uint32_t)pair)),
                                 sizeof(uint64_t));
    }
    buffer_add(&letter, buffer_bytes(&survey.definitions));
    id_map_free(&survey.inlined);
    id_map_free(&survey.known);
    buffer_free(&survey.definitions);
    return letter;
}
