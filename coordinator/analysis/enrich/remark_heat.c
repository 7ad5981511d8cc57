#include "coordinator/analysis/enrich/remark_heat.h"

#include "coordinator/analysis/enrich/profile_heat.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_table.h"

// The rows of profile_heat.lines for one source line.
struct line_rows {
    size_t first, end;
    uint64_t count;
};

// What the lines' code counted while inlined in `host`. False if it never was.
static bool count_inlined(const struct profile_heat *heat, uint32_t host, struct line_rows rows,
                          uint64_t *count)
{
    const struct inlined_heat *parts = heat->inlined.items;
    size_t low =
        COUNT_BEFORE(heat->inlined.count, i,
                     parts[i].host != host ? parts[i].host < host : parts[i].line < rows.first);
    size_t at = low;
    for (; at < heat->inlined.count && parts[at].host == host && parts[at].line < rows.end; at++)
        *count = number_add(*count, parts[at].count);
    return at > low;
}

static uint64_t estimate(const struct profile_heat *heat, const struct function_heat *function,
                         struct line_rows rows)
{
    if (!function)
        return 0;
    uint32_t index = (uint32_t)(function - heat->functions.items);
    for (size_t i = rows.first; i < rows.end; i++)
        if (heat->lines.items[i].function == index)
            return heat->lines.items[i].count;
    uint64_t count = 0;
    if (count_inlined(heat, index, rows, &count))
        return count;
    // The line of a callee that the profiled build did not inline here.
    if (rows.first < rows.end)
        return number_min(rows.count, function->peak);
    return function->has_lines ? function->entries : function->peak;
}

static struct line_rows rows_of(const struct profile_heat *heat, const struct remark_table *table,
                                struct remark_place place)
{
    struct line_rows rows = {0};
    if (place.file != REMARK_NO_FILE)
        rows.first =
            profile_heat_find_line(heat, remark_string(table, place.file), place.line, &rows.end);
    for (size_t i = rows.first; i < rows.end; i++)
        rows.count = number_add(rows.count, heat->lines.items[i].count);
    return rows;
}

// By string. NULL if the profile has none of them.
static const struct function_heat **find_functions(const struct profile_heat *heat,
                                                   const struct remark_table *table)
{
    const struct function_heat **functions =
        memory_zeroed(interner_count(&table->strings), sizeof *functions);
    bool *sought = memory_zeroed(interner_count(&table->strings), sizeof *sought), any = false;
    for (size_t i = 0; i < table->rows.count; i++) {
        uint32_t name = table->rows.items[i].function;
        if (!sought[name])
            functions[name] = profile_heat_function(heat, table, name);
        sought[name] = true;
        any = any || functions[name];
    }
    free(sought);
    if (any)
        return functions;
    free(functions);
    return NULL;
}

uint64_t *remark_heat_estimate(const struct dataset *dataset)
{
    const struct remark_table *table = dataset->tables[TABLE_REMARKS];
    bool wanted = table->rows.count;
    for (size_t i = 0; i < table->rows.count && wanted; i++)
        wanted = table->rows.items[i].hotness_source != HOTNESS_RECORDED;
    if (!wanted)
        return NULL;
    struct profile_heat heat;
    profile_heat_build(&heat, dataset);
    const struct function_heat **functions = heat.kind ? find_functions(&heat, table) : NULL;
    uint64_t *estimates = functions ? memory_alloc(table->rows.count, sizeof *estimates) : NULL;
    struct line_rows rows = {0};
    for (size_t i = 0; functions && i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        if (!i || remark->place.file != remark[-1].place.file ||
            remark->place.line != remark[-1].place.line)
            rows = rows_of(&heat, table, remark->place);
        estimates[i] = estimate(&heat, functions[remark->function], rows);
    }
    free(functions);
    profile_heat_free(&heat);
    return estimates;
}
