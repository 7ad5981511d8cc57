#include "coordinator/analysis/enrich/remark_identity.h"

#include "coordinator/analysis/enrich/crate_lines.h"
#include "coordinator/analysis/enrich/homes.h"
#include "coordinator/analysis/enrich/namesake_search.h"
#include "coordinator/merge/blocks.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

struct identifying {
    struct remark_table *table;
    const struct remark_table *as_read;
    struct file_names *files;
    struct crate_lines crates;
    struct id_map spellings;             // with their roots
    ARRAY(uint32_t) paths;               // by id in `spellings`: a string
    uint32_t *row_files, *row_functions; // by row as read
};

static uint32_t path_of(struct identifying *work, uint32_t spelled, uint32_t root)
{
    if (spelled == REMARK_NO_FILE)
        return spelled;
    uint32_t id = id_map_add(&work->spellings, sort_pair(root, spelled));
    if (id < work->paths.count)
        return work->paths.items[id];
    // Under a root the compiler's spelling is not one to look for: it is the project's file's too.
    struct bytes path = remark_string(work->as_read, spelled);
    struct buffer whole = {0};
    if (root != ROOT_OF_PROJECT)
        buffer_add(&whole, interner_get(&work->crates.roots, root));
    buffer_add(&whole, path);
    array_push(&work->paths, interner_add(&work->table->strings,
                                          file_names_add(work->files, buffer_bytes(&whole))));
    buffer_free(&whole);
    return *array_last(&work->paths);
}

static void find_files(struct identifying *work)
{
    struct remark_table *table = work->table;
    const uint32_t *row_roots = work->crates.row_roots,
                   *argument_roots = work->crates.argument_roots;
    const struct remark *rows = table->rows.items;
    for (size_t i = 0; i < table->rows.count; i++) {
        bool same = i && !row_roots && rows[i].place.file == rows[i - 1].place.file;
        work->row_files[i] =
            same ? work->row_files[i - 1]
                 : path_of(work, rows[i].place.file, row_roots ? row_roots[i] : ROOT_OF_PROJECT);
    }
    for (size_t i = 0; i < table->arguments.count; i++) {
        struct remark_place *place = &table->arguments.items[i].place;
        place->file =
            path_of(work, place->file, argument_roots ? argument_roots[i] : ROOT_OF_PROJECT);
    }
    // The coordinator of a build that is split knows the files without their rows.
    if (table->rows.count)
        return;
    for (size_t i = 0; i < work->crates.files.count; i++)
        path_of(work, work->crates.files.items[i].file, work->crates.files.items[i].root);
    for (size_t i = 0; !row_roots && i < table->sources.count; i++)
        path_of(work, table->sources.items[i].file, ROOT_OF_PROJECT);
}

static uint32_t function_in(const struct remark_table *table, uint32_t name, uint32_t file)
{
    return file == REMARK_NO_FILE ? name
                                  : namesake_in_file(table, name, remark_string(table, file));
}

// A remark is a namesake's if it lies in that one's file, or names it as the caller. One in a
// header that was inlined into it does not tell.
static void find_functions(struct identifying *work)
{
    struct remark_table *table = work->table;
    bool *shared = memory_zeroed(interner_count(&table->strings), sizeof *shared);
    for (size_t i = 0; i < table->namesakes.count; i++)
        shared[table->namesakes.items[i].name] = true;
    for (size_t i = 0; i < table->arguments.count; i++) {
        struct remark_argument *argument = &table->arguments.items[i];
        if (shared[argument->value] &&
            remark_key_names_function(remark_string(table, argument->key)))
            argument->value = function_in(table, argument->value, argument->place.file);
    }
    uint32_t caller_key = UINT32_MAX;
    interner_find(&table->strings, BYTES("Caller"), &caller_key);
    for (size_t i = 0; i < table->rows.count; i++) {
        uint32_t name = work->row_functions[i] = table->rows.items[i].function;
        if (!shared[name])
            continue;
        const struct remark_argument *caller =
            remark_find_argument(table, &table->rows.items[i], caller_key);
        bool tells = caller && caller->value != name && namesake_name(table, caller->value) == name;
        work->row_functions[i] =
            tells ? caller->value : function_in(table, name, work->row_files[i]);
    }
    free(shared);
}

// Lists the files by path, and returns each one's rank by its string.
static uint32_t *rank_files(struct identifying *work)
{
    struct remark_table *table = work->table;
    struct bytes *paths = memory_alloc(work->paths.count, sizeof *paths);
    for (size_t i = 0; i < work->paths.count; i++)
        paths[i] = remark_string(table, work->paths.items[i]);
    struct sort_entry *order = sort_strings(paths, work->paths.count);
    uint32_t *ranks = memory_alloc(interner_count(&table->strings), sizeof *ranks);
    for (size_t i = 0; i < work->paths.count; i++) {
        uint32_t file = work->paths.items[order[i].id];
        if (!i || file != *array_last(&table->files))
            array_push(&table->files, file);
        ranks[file] = (uint32_t)table->files.count - 1;
    }
    free(order);
    free(paths);
    return ranks;
}

// The table's order within a file. Namesakes keep the place of their name.
static int compare_in_file(const void *left, const void *right, void *context)
{
    const struct identifying *work = context;
    uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const struct remark *a = &work->as_read->rows.items[i], *b = &work->as_read->rows.items[j];
    int order = number_compare(sort_pair(a->place.line, a->place.column),
                               sort_pair(b->place.line, b->place.column));
    order = order ? order
                  : number_compare(sort_pair(a->function, work->row_functions[i]),
                                   sort_pair(b->function, work->row_functions[j]));
    return order ? order : number_compare(sort_pair(a->topic, i), sort_pair(b->topic, j));
}

// The rows as read, file by file. Most files have one spelling, and are in order already.
static uint32_t *order_rows(struct identifying *work)
{
    size_t count = work->table->rows.count;
    uint32_t *ranks = rank_files(work), *order = memory_alloc(count, sizeof *order);
    size_t nowhere = work->table->files.count;
    size_t *ends = memory_zeroed(nowhere + 2, sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[1 + (work->row_files[i] == REMARK_NO_FILE ? nowhere : ranks[work->row_files[i]])]++;
    for (size_t file = 0; file <= nowhere; file++)
        ends[file + 1] += ends[file];
    for (uint32_t i = 0; i < count; i++)
        order[ends[work->row_files[i] == REMARK_NO_FILE ? nowhere : ranks[work->row_files[i]]]++] =
            i;
    for (size_t file = 0, start = 0; file <= nowhere; start = ends[file++]) {
        size_t at = start + 1;
        while (at < ends[file] && compare_in_file(&order[at - 1], &order[at], work) < 0)
            at++;
        if (at < ends[file])
            sort_items(order + start, ends[file] - start, sizeof *order, compare_in_file, work);
    }
    free(ends);
    free(ranks);
    return order;
}

static bool rows_change(const struct identifying *work)
{
    const struct remark *rows = work->as_read->rows.items;
    for (size_t i = 0; i < work->as_read->rows.count; i++)
        if (rows[i].place.file != work->row_files[i] || rows[i].function != work->row_functions[i])
            return true;
    return false;
}

static void copy_rows(struct identifying *work)
{
    struct remark_table *table = work->table;
    uint32_t *order = table->rows_as_read = order_rows(work);
    table->rows.items = memory_alloc(table->rows.count, sizeof *table->rows.items);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &work->as_read->rows.items[order[i]];
        table->rows.items[i] = *row;
        table->rows.items[i].place.file = work->row_files[order[i]];
        table->rows.items[i].function = work->row_functions[order[i]];
    }
}

static void settle_rows(struct identifying *work)
{
    namesakes_search(work->table);
    find_functions(work);
    if (rows_change(work))
        copy_rows(work);
    else
        free(rank_files(work));
}

static void note_doubts(const struct identifying *work, struct problem_table *problems)
{
    for (size_t i = 0; i < work->crates.files.count; i++) {
        struct rooted_file rooted = work->crates.files.items[i];
        if (!bytes_starts_with(interner_get(&work->crates.roots, rooted.root), BYTES("[")))
            continue;
        struct error note = {0};
        if (rooted.root == ROOT_UNKNOWN)
            fail_with(&note, "several crates have a file of this name, and some remarks do not "
                             "tell whose they are in: those are listed under [?]/");
        else if (rooted.contested)
            fail_with(
                &note,
                "several crates have a file of this name, so each is listed under its [crate]/: "
                "give the build's object files too, which tell where each crate is");
        if (error_is_set(&note))
            problem_table_add(problems, remark_string(work->as_read, rooted.file).data,
                              SEVERITY_SKIPPED, &note);
    }
}

bool remarks_identify(struct remark_table *table, const struct dataset *as_read,
                      struct file_names *files, struct problem_table *problems)
{
    const struct remark_table *remarks = as_read->tables[TABLE_REMARKS];
    *table = *remarks;
    table->as_read = remarks;
    interner_extend(&table->strings, &remarks->strings);
    table->arguments.items = memory_copy(remarks->arguments.items, remarks->arguments.count,
                                         sizeof *remarks->arguments.items);
    struct identifying work = {
        table, remarks, files, .row_files = memory_alloc(remarks->rows.count, sizeof(uint32_t)),
        .row_functions = memory_alloc(remarks->rows.count, sizeof(uint32_t))};
    bool met = crate_lines_build(&work.crates, as_read);
    if (met) {
        table->rooted |= work.crates.row_roots != NULL;
        find_files(&work);
        note_doubts(&work, problems);
    }
    met = met && homes_collect(table, work.row_files, as_read);
    if (met)
        settle_rows(&work);
    if (met && as_read->blocks)
        table->stretches = blocks_number_stretches(as_read->blocks, table);
    crate_lines_free(&work.crates);
    id_map_free(&work.spellings);
    array_free(&work.paths);
    free(work.row_files);
    free(work.row_functions);
    return met;
}

void identified_remarks_free(struct remark_table *table)
{
    if (table->rows_as_read)
        array_free(&table->rows);
    free(table->rows_as_read);
    free(table->stretches);
    interner_free(&table->strings);
    array_free(&table->arguments);
    array_free(&table->files);
    array_free(&table->homes);
    array_free(&table->namesakes);
}
