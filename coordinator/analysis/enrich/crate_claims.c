#include "coordinator/analysis/enrich/crate_claims.h"

#include "coordinator/analysis/enrich/call_site.h"
#include "coordinator/names/crate_name.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

#define NO_CRATE UINT32_MAX
#define NO_ROOT UINT32_MAX

struct survey {
    struct crate_claims *claims;
    const struct remark_table *table;
    bool *is_rust;       // by string: a relative path of a Rust file
    struct id_map known; // the definitions so far
    // What the objects say, for a crate and the first folder of its paths. A crate has functions
    // under "library/" too, if a macro of the standard library wrote them.
    struct id_map places;
    ARRAY(uint32_t) place_roots;
};

static bool *find_rust_files(const struct remark_table *table)
{
    bool *is_rust = NULL;
    for (size_t i = 0; i < table->sources.count; i++) {
        struct bytes path = remark_string(table, table->sources.items[i].file);
        if (!remark_path_is_in_crate(path))
            continue;
        is_rust =
            is_rust ? is_rust : memory_zeroed(interner_count(&table->strings), sizeof *is_rust);
        is_rust[table->sources.items[i].file] = true;
    }
    return is_rust;
}

static bool in_rust_file(const struct survey *survey, struct remark_place place)
{
    return place.file != REMARK_NO_FILE && place.line && survey->is_rust[place.file];
}

static uint32_t add_definition(struct survey *survey, uint32_t file, uint32_t line,
                               struct bytes name, uint32_t function)
{
    struct bytes crate = crate_name_of(name);
    struct definition definition = {
        file, line, crate.size ? interner_add(&survey->claims->crates, crate) : NO_CRATE, function,
        rust_name_is_closure(name)};
    uint64_t key =
        hash_mix(hash_mix(0, sort_pair(file, line)), sort_pair(definition.crate, function));
    if (id_map_add(&survey->known, key) == survey->claims->definitions.count)
        array_push(&survey->claims->definitions, definition);
    return definition.crate;
}

static void add_named(struct survey *survey, struct remark_place place, uint32_t function)
{
    if (in_rust_file(survey, place))
        add_definition(survey, place.file, place.line, remark_string(survey->table, function),
                       function);
}

static void survey_remarks(struct survey *survey)
{
    const struct remark_table *table = survey->table;
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        if (argument->place.line && remark_key_names_function(remark_string(table, argument->key)))
            add_named(survey, argument->place, argument->value);
    }
    uint32_t marker = UINT32_MAX, callee_key = UINT32_MAX;
    call_site_marker(table, &marker);
    interner_find(&table->strings, BYTES("Callee"), &callee_key);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (!row->place.column) // a remark on the function as a whole
            add_named(survey, row->place, row->function);
        struct call_site site;
        if (!call_site_of(table, row, marker, &site))
            continue;
        add_named(survey, (struct remark_place){row->place.file, site.function_line, 0},
                  site.function);
        array_push(&survey->claims->inlined, sort_pair(row->function, site.function));
        const struct remark_argument *callee = remark_find_argument(table, row, callee_key);
        if (callee)
            array_push(&survey->claims->inlined, sort_pair(row->function, callee->value));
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

static void survey_objects(struct survey *survey, const struct function_table *functions)
{
    for (size_t i = 0; i < functions->facts.count; i++) {
        const struct function_fact *fact = &functions->facts.items[i];
        uint32_t file, function = NOT_IN_REMARKS;
        if (!fact->line || !bytes_ends_with(fact->file, BYTES(".rs")) ||
            !find_spelling(survey, fact->file, &file))
            continue;
        if (!interner_find(&survey->table->strings, fact->name, &function))
            function = NOT_IN_REMARKS;
        uint32_t crate = add_definition(survey, file, fact->line, fact->name, function);
        if (crate != NO_CRATE)
            note_root(survey, crate, file,
                      (struct bytes){fact->file.data,
                                     fact->file.size - remark_string(survey->table, file).size});
    }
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
    claims->rows.count = 0;
    for (size_t i = 0; i < claims->definitions.count; i++) {
        if (all[i].crate == NO_CRATE)
            continue;
        if (!i || all[i].file != all[i - 1].file || all[i].crate != all[i - 1].crate)
            array_push(&claims->rows,
                       (struct crate_claim){all[i].file, all[i].crate, NO_ROOT, &all[i], 0});
        array_last(&claims->rows)->count++;
    }
}

// A trait's method goes to the one crate that its name allows, of those that have its file.
static void place_methods(struct crate_claims *claims, const struct remark_table *table)
{
    for (size_t i = 0; i < claims->definitions.count; i++) {
        struct definition *method = &claims->definitions.items[i];
        if (method->crate != NO_CRATE || method->function == NOT_IN_REMARKS)
            continue;
        size_t end, allowed = 0;
        for (size_t c = crate_claims_on(claims, method->file, &end); c < end; c++) {
            uint32_t crate = claims->rows.items[c].crate;
            if (crate_may_define(interner_get(&claims->crates, crate),
                                 remark_string(table, method->function)))
                method->crate = allowed++ ? NO_CRATE : crate;
        }
    }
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
        contenders += claim->root == NO_ROOT || claim->root == ROOT_OF_PROJECT;
    }
    // A longer path, such as a workspace member's, is one file even if two crates use its macros.
    struct bytes folder = first_folder(remark_string(survey->table, first->file));
    bool contested = contenders > 1 && (!folder.size || bytes_equal(folder, BYTES("src")));
    for (struct crate_claim *claim = first; claim < first + count; claim++)
        if (claim->root == NO_ROOT)
            claim->root = contested ? root_by_name(claims, claim->crate) : ROOT_OF_PROJECT;
}

static int compare_pairs(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

void crate_claims_build(struct crate_claims *claims, const struct remark_table *table,
                        const struct function_table *functions)
{
    *claims = (struct crate_claims){0};
    interner_add(&claims->roots, BYTES(""));
    interner_add(&claims->roots, BYTES("[?]/"));
    struct survey survey = {claims, table, .is_rust = find_rust_files(table)};
    if (!survey.is_rust)
        return;
    survey_remarks(&survey);
    survey_objects(&survey, functions);
    sort_items(claims->inlined.items, claims->inlined.count, sizeof(uint64_t), compare_pairs, NULL);
    group_definitions(claims);
    place_methods(claims, table);
    group_definitions(claims);
    for (size_t first = 0, end; first < claims->rows.count; first = end) {
        crate_claims_on(claims, claims->rows.items[first].file, &end);
        give_roots(&survey, &claims->rows.items[first], end - first);
    }
    free(survey.is_rust);
    id_map_free(&survey.known);
    id_map_free(&survey.places);
    array_free(&survey.place_roots);
}

void crate_claims_free(struct crate_claims *claims)
{
    array_free(&claims->rows);
    interner_free(&claims->roots);
    interner_free(&claims->crates);
    array_free(&claims->definitions);
    array_free(&claims->inlined);
}

size_t crate_claims_on(const struct crate_claims *claims, uint32_t file, size_t *end)
{
    *end = COUNT_BEFORE(claims->rows.count, i, claims->rows.items[i].file <= file);
    return COUNT_BEFORE(claims->rows.count, i, claims->rows.items[i].file < file);
}
