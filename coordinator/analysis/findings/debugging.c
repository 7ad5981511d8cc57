// The project's functions whose variables a debugger mostly cannot show.
#include "coordinator/analysis/findings/finders.h"

#include "proto/base/sort.h"
#include "proto/model/object/location_table.h"

// Below this a function is too small for its share to mean much.
enum { FEWEST_VARIABLES = 3 };

static size_t count_lost_variables(const struct location_function *function)
{
    size_t lost = 0;
    for (size_t i = 0; i < function->variable_count; i++)
        lost += function->variables[i].coverage.lost == function->variables[i].coverage.samples;
    return lost;
}

static struct finding_place place_of(struct findings *findings,
                                     const struct location_function *function)
{
    const struct coverage *coverage = &function->coverage;
    return (struct finding_place){
        .function = function->name,
        .file = function->file,
        .line = function->line,
        .note = findings_printf(
            findings, "%d%% covered; %zu of %zu variables have no location anywhere",
            (int)(100 * (double)coverage->covered_bytes / (double)coverage->scope_bytes),
            count_lost_variables(function), function->variable_count),
    };
}

void findings_add_debugging(struct findings *findings, const struct findings_request *request)
{
    const struct location_table *table = request->dataset->tables[TABLE_LOCATIONS];
    ARRAY(struct sort_entry) worst = {0};
    for (uint32_t i = 0; i < table->functions.count; i++) {
        const struct location_function *function = &table->functions.items[i];
        const struct coverage *coverage = &function->coverage;
        if (function->variable_count >= FEWEST_VARIABLES &&
            coverage->covered_bytes < coverage->scope_bytes / 2 &&
            ownership_owns_function(request->ownership, function->name, function->file))
            array_push(&worst,
                       (struct sort_entry){~(coverage->scope_bytes - coverage->covered_bytes), i});
    }
    if (!worst.count)
        return;
    sort_by_key(worst.items, worst.count);
    struct finding *finding = findings_add(findings, CAUSE_LOST_VARIABLES);
    finding->count = worst.count;
    for (size_t i = 0; i < worst.count && i < FINDING_MOST_PLACES; i++)
        findings_add_place(findings, finding,
                           place_of(findings, &table->functions.items[worst.items[i].id]));
    array_free(&worst);
}
