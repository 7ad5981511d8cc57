// The sheets that hold only their first rows (print/sheet.h). A small report takes all rows of such
// a sheet. For an indexed one the coordinator goes through them once, to learn which functions and
// files they name, and workers write their slices in `cells` tasks. In the catalog the sheet then
// has only its leaders.
#pragma once

#include "coordinator/merge/reduce.h"
#include "coordinator/site/data.h"

// Gives the catalog the report's sheets, of any length.
void long_sheets_gather(struct site_data *data);

// For an indexed report: what is to stand for the sheet in the catalog.
const struct sheet *long_sheets_gather_one(struct site_data *data, const struct sheet *sheet);

// False unless it stands for a long one.
bool long_sheets_place(struct site_data *data, const struct sheet *sheet, size_t first_slice);

// Once the sources are read. If there are any, the workers also write the slices of other sheets
// that have several, since demangling their names is most of the work. A failure goes to the farm's
// depot.
void long_sheets_write(struct site_data *data, const struct reduce_farm *farm);

void long_sheets_free(struct site_data *data);

// The workers' side (long_sheet_tasks.c). The terms are the first slice, the rows in each, the
// role, and each column's type and whether it has details. NEWS_SITE has each file's path, status
// and lines, and whether those are too few.
void long_sheets_run_cells(struct reduction *task);
