#include "coordinator/analysis/enrich/namesake_search.h"

#include "coordinator/analysis/enrich/homes.h"
#include "proto/base/id_map.h"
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

static int compare_sightings(const void *left, const void *right, void *table)
{
    const struct sighting *a = left, *b = right;
    struct bytes here = remark_string(table, a->function.file),
                 there = remark_string(table, b->function.file);
    int order = bytes_compare(path_name(here), path_name(there));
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

struct sightings {
    ARRAY(struct sighting) all;
    struct id_map seen; // by witness and file
};

// The most trusted home in each file gives the line.
static void add_sightings(struct sightings *sightings, const struct remark_home *homes,
                          size_t count, enum witness witness)
{
    for (const struct remark_home *home = homes; home < homes + count; home++)
        if (home_is_definition(home) &&
            id_map_add(&sightings->seen, sort_pair(witness, home->file)) == sightings->all.count)
            array_push(&sightings->all,
                       (struct sighting){{home->name, home->file, home->line}, witness});
}

void namesakes_search(struct remark_table *table)
{
    struct sightings sightings = {0};
    for (size_t first = 0, end; first < table->homes.count; first = end) {
        end = homes_end_of_name(table, first);
        const struct remark_home *homes = &table->homes.items[first];
        size_t by_remarks = COUNT_BEFORE(end - first, i, homes[i].witness != HOME_IN_OBJECT);
        if (homes_differ(homes, by_remarks))
            add_sightings(&sightings, homes, by_remarks, BY_REMARKS);
        add_sightings(&sightings, homes + by_remarks, end - first - by_remarks, BY_OBJECTS);
        sort_items(sightings.all.items, sightings.all.count, sizeof *sightings.all.items,
                   compare_sightings, table);
        add_namesakes(table, sightings.all.items, sightings.all.count);
        sightings.all.count = 0;
        id_map_reset(&sightings.seen);
    }
    table->first_namesake = interner_count(&table->strings);
    for (size_t i = 0; i < table->namesakes.count; i++)
        interner_add_again(&table->strings, table->namesakes.items[i].name);
    id_map_free(&sightings.seen);
    array_free(&sightings.all);
}
