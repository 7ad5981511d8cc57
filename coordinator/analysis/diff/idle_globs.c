#include "coordinator/analysis/diff/idle_globs.h"

#include "proto/model/compile/trace_table.h"
#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

static const char *const field_names[GLOB_FIELDS] = {"function", "callee", "pass", "file"};

static const char **field_of(struct scope *scope, size_t field)
{
    const char **fields[GLOB_FIELDS] = {&scope->function, &scope->callee, &scope->pass,
                                        &scope->file};
    return fields[field];
}

bool scope_has_glob(struct scope scope, size_t field)
{
    return *field_of(&scope, field);
}

struct scope scope_glob(struct scope scope, size_t field)
{
    struct scope glob = {0};
    *field_of(&glob, field) = *field_of(&scope, field);
    return glob;
}

void glob_encode(struct scope glob, struct buffer *out)
{
    size_t field = 0;
    while (!scope_has_glob(glob, field))
        field++;
    buffer_add_uleb(out, field);
    buffer_add_sized(out, bytes_of(*field_of(&glob, field)));
}

struct scope glob_decode(struct cursor *c, struct arena *arena)
{
    struct scope glob = {0};
    const char **field = field_of(&glob, cursor_below(c, GLOB_FIELDS));
    *field = arena_copy(arena, cursor_sized(c)).data;
    return glob;
}

// A name may stand in every field.
bool scope_fits(const struct scope *scope, struct bytes name)
{
    return scope_covers(scope, &(struct target){name, name, name, name});
}

static bool fits_a_function(const struct scope *scope, const struct remark_table *table)
{
    bool *names = memory_zeroed(interner_count(&table->strings), sizeof *names), found = false;
    for (size_t i = 0; i < table->rows.count; i++)
        names[table->rows.items[i].function] = true;
    for (size_t i = 0; i < table->arguments.count; i++)
        names[table->arguments.items[i].value] |=
            remark_key_names_function(remark_string(table, table->arguments.items[i].key));
    for (uint32_t id = 0; id < interner_count(&table->strings) && !found; id++)
        found = names[id] && scope_fits(scope, remark_string(table, id));
    free(names);
    return found;
}

static bool fits_a_remark(const struct scope *scope, const struct remark_table *remarks)
{
    bool found = (scope->function || scope->callee) && fits_a_function(scope, remarks);
    for (size_t i = 0; scope->pass && i < remarks->topics.count && !found; i++)
        found = scope_fits(scope, remark_string(remarks, remarks->topics.items[i].pass));
    for (size_t i = 0; scope->file && i < remarks->files.count && !found; i++)
        found = scope_fits(scope, remark_string(remarks, remarks->files.items[i]));
    return found;
}

struct fitting {
    struct scope glob;
    bool found;
};

static void fit_part(void *context, const struct identities *part)
{
    struct fitting *work = context;
    work->found = work->found || fits_a_remark(&work->glob, part->table);
}

// Any answer is a yes.
void share_fit_glob(const struct share *share, struct cursor *brief)
{
    struct arena arena = {0};
    struct fitting work = {.glob = glob_decode(brief, &arena)};
    for (enum side side = OLD; side < SIDE_COUNT && !work.found; side++) {
        fit_part(&work, &share->sides[side]);
        share_each_part(share, side, fit_part, &work);
    }
    if (work.found)
        share->depot->store(share->depot, PORT_KEYS, 0, BYTES("y"));
    arena_free(&arena);
}

static bool fits_another_table(const struct scope *scope, const struct dataset *dataset)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct trace_table *traces = dataset->tables[TABLE_TRACES];
    bool found = false;
    for (size_t i = 0; scope->file && i < functions->paths.count && !found; i++)
        found = scope_fits(scope, functions->paths.items[i]);
    struct function_reader reader = {.table = functions};
    while (!scope->pass && !scope->file && !found && function_reader_next(&reader))
        found = scope_fits(scope, reader.rows.items->name);
    function_reader_free(&reader);
    for (size_t i = 0; scope->file && i < traces->traces.count && !found; i++)
        found = scope_fits(scope, trace_string(traces, traces->traces.items[i].source)) ||
                scope_fits(scope, trace_string(traces, traces->traces.items[i].path));
    return found;
}

static bool fits_anything(struct scope glob, const struct comparison *comparison)
{
    struct buffer brief = {0};
    glob_encode(glob, &brief);
    struct parcels answers = shares_ask(comparison->remarks.shares, ASK_GLOB, &brief);
    bool found = answers.all.count;
    array_free(&answers.all);
    return found || fits_another_table(&glob, comparison->builds[NEW].dataset) ||
           fits_another_table(&glob, comparison->builds[OLD].dataset);
}

const char *scope_idle_glob(const struct scope *scope, const struct comparison *comparison,
                            struct arena *arena)
{
    struct scope own = *scope;
    for (size_t field = 0; field < GLOB_FIELDS; field++)
        if (scope_has_glob(own, field) && !fits_anything(scope_glob(own, field), comparison))
            return arena_printf(arena, "%s=%s", field_names[field], *field_of(&own, field));
    return NULL;
}
