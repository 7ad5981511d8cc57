#include "coordinator/analysis/enrich/crate_claims.h"

#include "coordinator/names/crate_name.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

#define NO_CRATE UINT32_MAX

// A definition whose name does not tell its crate.
struct method {
    size_t definition;
    struct bytes name;
};

struct survey {
    struct crate_claims *claims;
    const struct remark_table *table;
    bool *is_rust;       // by string: a relative path of a Rust file
    struct id_map known; // the definitions so far
    ARRAY(struct method) methods;
    struct arena arena;
    // What the objects say, for a crate and the first folder of its paths. A crate has functions
    // under "library/" too, if a macro of the standard library wrote them.
    struct id_map places;
    ARRAY(uint32_t) place_roots;
};

static bool *find_rust_files(const struct remark_table *table)
{
    bool *is_rust = memory_zeroed(interner_count(&table->strings), sizeof *is_rust);
    for (size_t i = 0; i < table->sources.count; i++) {
        uint32_t file = table->sources.items[i].file;
        is_rust[file] = remark_path_is_in_crate(remark_string(table, file));
    }
    return is_rust;
}

static uint32_t add_definition(struct survey *survey, uint32_t file, uint32_t line,
                               struct bytes name)
{
    struct crate_claims *claims = survey->claims;
    struct bytes crate = crate_name_of(name);
    struct definition definition = {
        file, line, crate.size ? interner_add(&claims->crates, crate) : NO_CRATE,
        id_map_add(&claims->functions, hash_bytes(name)), rust_name_is_closure(name)};
    uint64_t key = hash_mix(hash_mix(0, sort_pair(file, line)), definition.function);
    if (id_map_add(&survey->known, key) < claims->definitions.count)
        return definition.crate;
    if (!crate.size)
        array_push(&survey->methods,
                   (struct method){claims->definitions.count, arena_copy(&survey->arena, name)});
    array_push(&claims->definitions, definition);
    return definition.crate;
}

static void read_survey(struct survey *survey, struct cursor *c)
{
    struct crate_claims *claims = survey->claims;
    for (size_t left = cursor_count(c, 2 * sizeof(uint64_t)); left; left--) {
        uint32_t host = id_map_add(&claims->functions, cursor_uint(c, sizeof(uint64_t)));
        uint32_t part = id_map_add(&claims->functions, cursor_uint(c, sizeof(uint64_t)));
        array_push(&claims->inlined, sort_pair(host, part));
    }
    while (cursor_left(c)) {
        struct bytes path = cursor_sized(c);
        uint32_t file, line = cursor_uleb32(c);
        struct bytes name = cursor_sized(c);
        if (interner_find(&survey->table->strings, path, &file) && survey->is_rust[file])
            add_definition(survey, file, line, name);
    }
}

static struct bytes first_folder(struct bytes path)
{
    const char *slash = bytes_find(path, BYTES("/"));
    return slash ? bytes_between(path.data, slash) : BYTES("");
}

static uint64_t place_key(const struct survey *survey, uint32_t crate, uint32_t file)
{
    return hash_mix(hash_bytes(first_folder(remark_string(survey->table, file))), crate);
}

static uint32_t root_by_name(struct crate_claims *claims, uint32_t crate)
{
    char *root = memory_printf("[%s]/", interner_get(&claims->crates, crate).data);
    uint32_t id = interner_add(&claims->roots, bytes_of(root));
    free(root);
    return id;
}

static void note_root(struct survey *survey, uint32_t crate, uint32_t file, struct bytes root)
{
    uint32_t id = id_map_add(&survey->places, place_key(survey, crate, file));
    uint32_t given = interner_add(&survey->claims->roots, root);
    if (id == survey->place_roots.count)
        array_push(&survey->place_roots, given);
    uint32_t *known = &survey->place_roots.items[id];
    if (*known == ROOT_OF_PROJECT) // snapshots of format 1 have a dependency's own paths relative
        *known = given;
    else if (given != ROOT_OF_PROJECT && given != *known) // two versions of it
        *known = root_by_name(survey->claims, crate);
}

// The longest ending of an object's path that remarks have. The standard library's start at
// "library/", whether or not remarks have that file.
static bool find_spelling(const struct survey *survey, struct bytes path, uint32_t *file)
{
    const char *library = bytes_find(path, BYTES("/library/"));
    bool standard = library && bytes_starts_with(path, BYTES("/rustc/"));
    if (standard)
        path = bytes_between(library + 1, path.data + path.size);
    for (bool last = standard || path.data[0] != '/';;) {
        if (interner_find(&survey->table->strings, path, file) && survey->is_rust[*file])
            return true;
        const char *slash = bytes_find(path, BYTES("/"));
        if (last || !slash)
            return false;
        path = bytes_between(slash + 1, path.data + path.size);
    }
}

static void survey_fact(struct survey *survey, const struct function_fact *fact)
{
    uint32_t file;
    if (!fact->line || !bytes_ends_with(fact->file, BYTES(".rs")) ||
        !find_spelling(survey, fact->file, &file))
        return;
    uint32_t crate = add_definition(survey, file, fact->line, fact->name);
    if (crate != NO_CRATE)
        note_root(survey, crate, file,
                  (struct bytes){fact->file.data,
                                 fact->file.size - remark_string(survey->table, file).size});
}

static void survey_objects(struct survey *survey, const struct function_table *functions)
{
    for (struct function_reader reader = {.table = functions}; function_reader_next(&reader);)
        for (size_t i = 0; i < reader.facts.count; i++)
            survey_fact(survey, &reader.facts.items[i]);
}

static int compare_definitions(const void *left, const void *right, void *context)
{
    (void)context;
    const struct definition *a = left, *b = right;
    int order = number_compare(sort_pair(a->file, a->crate), sort_pair(b->file, b->crate));
    return order ? order
                 : number_compare(sort_pair(a->line, a->function), sort_pair(b->line, b->function));
}

static void group_definitions(struct crate_claims *claims)
{
    struct definition *all = claims->definitions.items;
    sort_items(all, claims->definitions.count, sizeof *all, compare_definitions, NULL);
    for (size_t i = 0; i < claims->definitions.count; i++) {
        if (all[i].crate == NO_CRATE)
            continue;
        if (!i || all[i].file != all[i - 1].file || all[i].crate != all[i - 1].crate)
            array_push(&claims->rows,
                       (struct crate_claim){all[i].file, all[i].crate, ROOT_UNDECIDED, &all[i], 0});
        array_last(&claims->rows)->count++;
    }
}

// A trait's method goes to the one crate that its name allows, of those that have its file.
static void place_methods(const struct survey *survey)
{
    struct crate_claims *claims = survey->claims;
    struct definition *all = claims->definitions.items;
    struct id_map pairs = {0};
    for (size_t i = 0; i < claims->definitions.count; i++)
        if (all[i].crate != NO_CRATE)
            id_map_add(&pairs, sort_pair(all[i].file, all[i].crate));
    size_t count = pairs.keys.count;
    struct sort_entry *by_file = sort_entries_new(count);
    SORT_BY(by_file, count, id, pairs.keys.items[id]);
    for (size_t m = 0; m < survey->methods.count; m++) {
        struct definition *method = &all[survey->methods.items[m].definition];
        for (size_t at = COUNT_BEFORE(count, i, by_file[i].key >> 32 < method->file), allowed = 0;
             at < count && by_file[at].key >> 32 == method->file; at++) {
            uint32_t crate = (uint32_t)by_file[at].key;
            if (crate_may_define(interner_get(&claims->crates, crate),
                                 survey->methods.items[m].name))
                method->crate = allowed++ ? NO_CRATE : crate;
        }
    }
    free(by_file);
    id_map_free(&pairs);
}

// The one crate whose code the standard library brings into programs under "src/".
static bool comes_with_std(const struct crate_claims *claims, uint32_t crate)
{
    return bytes_equal(interner_get(&claims->crates, crate), BYTES("hashbrown"));
}

// Without the objects' word, a file is taken for the project's only if no other crate may be.
static void give_roots(const struct survey *survey, struct crate_claim *first, size_t count)
{
    struct crate_claims *claims = survey->claims;
    size_t contenders = 0;
    for (struct crate_claim *claim = first; claim < first + count; claim++) {
        uint32_t id;
        if (id_map_find(&survey->places, place_key(survey, claim->crate, claim->file), &id))
            claim->root = survey->place_roots.items[id];
        else if (comes_with_std(claims, claim->crate))
            claim->root = root_by_name(claims, claim->crate);
        contenders += claim->root == ROOT_UNDECIDED || claim->root == ROOT_OF_PROJECT;
    }
    // A longer path, such as a workspace member's, is one file even if two crates use its macros.
    struct bytes folder = first_folder(remark_string(survey->table, first->file));
    bool contested = contenders > 1 && (!folder.size || bytes_equal(folder, BYTES("src")));
    for (struct crate_claim *claim = first; claim < first + count; claim++)
        if (claim->root == ROOT_UNDECIDED)
            claim->root = contested ? root_by_name(claims, claim->crate) : ROOT_OF_PROJECT;
}

static int compare_pairs(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

void crate_roots_begin(struct interner *roots)
{
    interner_add(roots, BYTES(""));
    interner_add(roots, BYTES("[?]/"));
}

void crate_claims_build(struct crate_claims *claims, const struct remark_table *table,
                        const struct function_table *functions, struct letters surveys)
{
    *claims = (struct crate_claims){0};
    crate_roots_begin(&claims->roots);
    struct survey survey = {claims, table, .is_rust = find_rust_files(table)};
    array_reserve(&survey.place_roots, 1);
    while (letters_next(&surveys))
        read_survey(&survey, &surveys.c);
    survey_objects(&survey, functions);
    sort_items(claims->inlined.items, claims->inlined.count, sizeof(uint64_t), compare_pairs, NULL);
    place_methods(&survey);
    group_definitions(claims);
    for (size_t first = 0, end; first < claims->rows.count; first = end) {
        crate_claims_on(claims, claims->rows.items[first].file, &end);
        give_roots(&survey, &claims->rows.items[first], end - first);
    }
    free(survey.is_rust);
    id_map_free(&survey.known);
    array_free(&survey.methods);
    arena_free(&survey.arena);
    id_map_free(&survey.places);
    array_free(&survey.place_roots);
}

void crate_claims_free(struct crate_claims *claims)
{
    array_free(&claims->rows);
    interner_free(&claims->roots);
    interner_free(&claims->crates);
    id_map_free(&claims->functions);
    array_free(&claims->definitions);
    array_free(&claims->inlined);
}

size_t crate_claims_on(const struct crate_claims *claims, uint32_t file, size_t *end)
{
    *end = COUNT_BEFORE(claims->rows.count, i, claims->rows.items[i].file <= file);
    return COUNT_BEFORE(claims->rows.count, i, claims->rows.items[i].file < file);
}
