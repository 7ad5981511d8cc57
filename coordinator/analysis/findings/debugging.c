// The project's functions whose variables a debugger mostly cannot show.
#include "coordinator/analysis/findings/finders.h"

#include "coordinator/analysis/findings/location_owners.h"

#include <inttypes.h>

static struct finding_place place_of(struct findings *findings, const struct location_row *row)
{
    const struct coverage *coverage = &row->coverage;
    return (struct finding_place){
        .function = arena_copy(&findings->arena, row->name),
        .file = arena_copy(&findings->arena, row->file),
        .line = (uint32_t)row->line,
        .note = findings_printf(
            findings,
            "%d%% covered; %" PRIu64 " of %" PRIu64 " variables have no location anywhere",
            (int)(100 * (double)coverage->covered_bytes / (double)coverage->scope_bytes),
            row->lost_variables, row->variable_count),
    };
}

void findings_add_debugging(struct findings *findings, const struct findings_request *request)
{
    struct location_rows *rows =
        location_rows_open(request->dataset->tables[TABLE_LOCATIONS], RANKING_POOR_FUNCTIONS);
    struct location_owners owners = {.ownership = request->ownership};
    struct finding *finding = NULL;
    for (const struct location_row *row; (row = location_rows_next(rows));) {
        if (!location_owners_own(&owners, row))
            continue;
        if (finding)
            finding->count++;
        else
            finding = findings_add(findings, CAUSE_LOST_VARIABLES);
        if (finding->count <= FINDING_MOST_PLACES)
            findings_add_place(findings, finding, place_of(findings, row));
    }
    location_owners_free(&owners);
    location_rows_close(rows);
}
