#include "coordinator/analysis/enrich/namesake_search.h"

#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

// Remarks and objects may name different lines for one function, such as its declaration in a
// class and its body. So a name is shared only if one of the two, by itself, has it in two files.
enum witness { BY_REMARKS, BY_OBJECTS, WITNESS_COUNT };

struct sighting {
    struct remark_namesake function;
    enum witness witness;
};

struct search {
    struct remark_table *table;
    struct remark_place *first_seen; // by string, for BY_REMARKS; line 0 if it was not
    struct id_map seen;              // by name and file, of those that were seen in a second file
    ARRAY(struct sighting) sightings;
};

static void add_sighting(struct search *search, uint32_t name, struct remark_place place,
                         enum witness witness)
{
    if (id_map_add(&search->seen, hash_mix(hash_mix(0, witness), sort_pair(name, place.file))) ==
        search->sightings.count)
        array_push(&search->sightings, (struct sighting){{name, place.file, place.line}, witness});
}

static void see_in_remark(struct search *search, uint32_t name, struct remark_place place)
{
    struct remark_place *first = &search->first_seen[name];
    if (place.file == REMARK_NO_FILE || !place.line)
        return;
    if (!first->line)
        *first = place;
    if (first->file != place.file) {
        add_sighting(search, name, *first, BY_REMARKS);
        add_sighting(search, name, place, BY_REMARKS);
    }
}

// Code generation reports at a function's first line, and the inliner gives the places of both
// functions. A callee's may be a mere declaration, unless it was inlined.
static void survey_remarks(struct search *search, const uint32_t *row_files)
{
    const struct remark_table *table = search->table;
    uint32_t caller = UINT32_MAX, callee = UINT32_MAX, stack_size = UINT32_MAX;
    interner_find(&table->strings, BYTES("Caller"), &caller);
    interner_find(&table->strings, BYTES("Callee"), &callee);
    interner_find(&table->strings, BYTES("StackSize"), &stack_size);
    for (size_t i = 0; i < table->arguments.count; i++)
        if (table->arguments.items[i].key == caller)
            see_in_remark(search, table->arguments.items[i].value, table->arguments.items[i].place);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_topic *topic = remark_topic_of(table, row);
        if (topic->name == stack_size && !row->place.column)
            see_in_remark(search, row->function,
                          (struct remark_place){row_files[i], row->place.line, 0});
        const struct remark_argument *inlined =
            topic->kind == REMARK_PASSED ? remark_find_argument(table, row, callee) : NULL;
        if (inlined)
            see_in_remark(search, inlined->value, inlined->place);
    }
}

static void survey_objects(struct search *search, const struct function_table *functions)
{
    const struct function *rows = functions->rows.items;
    struct interner *strings = &search->table->strings;
    for (size_t i = 0; i < functions->rows.count; i++) {
        bool shared = (i && rows[i - 1].guid == rows[i].guid) ||
                      (i + 1 < functions->rows.count && rows[i + 1].guid == rows[i].guid);
        if (!shared || !rows[i].line || !rows[i].file.size)
            continue;
        uint32_t name = interner_add(strings, rows[i].name);
        add_sighting(search, name,
                     (struct remark_place){interner_add(strings, rows[i].file), rows[i].line, 0},
                     BY_OBJECTS);
    }
}

static int compare_sightings(const void *left, const void *right, void *table)
{
    const struct sighting *a = left, *b = right;
    struct bytes here = remark_string(table, a->function.file),
                 there = remark_string(table, b->function.file);
    int order = number_compare(a->function.name, b->function.name);
    order = order ? order : bytes_compare(path_name(here), path_name(there));
    order = order ? order : bytes_compare(here, there);
    return order ? order : number_compare(a->witness, b->witness);
}

// Compilers that run in different folders reach one header by different paths.
static bool are_one_function(const struct remark_table *table, const struct remark_namesake *a,
                             const struct remark_namesake *b)
{
    return a->file == b->file ||
           (a->line == b->line &&
            path_may_equal(remark_string(table, a->file), remark_string(table, b->file)));
}

static void add_namesakes(struct remark_table *table, const struct sighting *sightings,
                          size_t count)
{
    enum { MOST_COMPARED = 16 }; // a build of a thousand programs has a thousand main.c
    size_t first = table->namesakes.count, found[WITNESS_COUNT];
    bool seen[WITNESS_COUNT] = {false}, shared = false;
    for (size_t i = 0; i < count; i++) {
        size_t end = table->namesakes.count, at = end - number_min(end - first, MOST_COMPARED);
        while (at < end &&
               !are_one_function(table, &table->namesakes.items[at], &sightings[i].function))
            at++;
        if (at == end)
            array_push(&table->namesakes, sightings[i].function);
        enum witness witness = sightings[i].witness;
        shared |= seen[witness] && found[witness] != at;
        seen[witness] = true;
        found[witness] = at;
    }
    if (!shared)
        table->namesakes.count = first;
}

void namesakes_search(struct remark_table *table, const uint32_t *row_files,
                      const struct function_table *functions)
{
    struct search search = {table, .first_seen = memory_zeroed(interner_count(&table->strings),
                                                               sizeof(struct remark_place))};
    survey_remarks(&search, row_files);
    free(search.first_seen);
    survey_objects(&search, functions);
    struct sighting *all = search.sightings.items;
    sort_items(all, search.sightings.count, sizeof *all, compare_sightings, table);
    for (size_t first = 0, end = 0; first < search.sightings.count; first = end) {
        while (end < search.sightings.count && all[end].function.name == all[first].function.name)
            end++;
        add_namesakes(table, all + first, end - first);
    }
    table->first_namesake = interner_count(&table->strings);
    for (size_t i = 0; i < table->namesakes.count; i++)
        interner_add_again(&table->strings, table->namesakes.items[i].name);
    id_map_free(&search.seen);
    array_free(&search.sightings);
}
