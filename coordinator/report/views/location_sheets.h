// A sheet of one ranking of the location table, with the project's own rows first.
#pragma once

#include "coordinator/report/views/view.h"
#include "proto/model/object/location_rows.h"

typedef void location_row_adder(struct sheet *sheet, const struct dataset *dataset,
                                const struct location_row *row);

// If the table has shards, the sheet is a long one.
void location_sheet_fill(struct sheet *sheet, const struct report *report,
                         enum location_ranking ranking, location_row_adder *add_row);
