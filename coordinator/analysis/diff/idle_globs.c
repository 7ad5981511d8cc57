#include "coordinator/analysis/diff/idle_globs.h"

#include "proto/model/compile/trace_table.h"
#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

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

static bool fits_anything(const struct scope *scope, const struct dataset *dataset)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct trace_table *traces = dataset->tables[TABLE_TRACES];
    bool found = (scope->function || scope->callee) && fits_a_function(scope, remarks);
    for (size_t i = 0; scope->pass && i < remarks->topics.count && !found; i++)
        found = scope_fits(scope, remark_string(remarks, remarks->topics.items[i].pass));
    for (size_t i = 0; scope->file && i < remarks->files.count && !found; i++)
        found = scope_fits(scope, remark_string(remarks, remarks->files.items[i]));
    for (size_t i = 0; !scope->pass && i < functions->rows.count && !found; i++)
        found = scope_fits(scope, scope->file ? functions->rows.items[i].file
                                              : functions->rows.items[i].name);
    for (size_t i = 0; scope->file && i < traces->traces.count && !found; i++)
        found = scope_fits(scope, trace_string(traces, traces->traces.items[i].source)) ||
                scope_fits(scope, trace_string(traces, traces->traces.items[i].path));
    return found;
}

const char *scope_idle_glob(const struct scope *scope, const struct build builds[SIDE_COUNT],
                            struct arena *arena)
{
    const struct {
        const char *key, *glob;
        struct scope alone;
    } parts[] = {
        {"function", scope->function, {.function = scope->function}},
        {"callee", scope->callee, {.callee = scope->callee}},
        {"pass", scope->pass, {.pass = scope->pass}},
        {"file", scope->file, {.file = scope->file}},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].glob && !fits_anything(&parts[i].alone, builds[NEW].dataset) &&
            !fits_anything(&parts[i].alone, builds[OLD].dataset))
            return arena_printf(arena, "%s=%s", parts[i].key, parts[i].glob);
    return NULL;
}
