// The site's list of functions: one row for each that a remark or a sheet is about, hottest first.
#pragma once

#include "coordinator/site/catalog.h"

enum function_column {
    FUNCTION_NAME,
    FUNCTION_FILE,
    FUNCTION_LINE,
    FUNCTION_HOTNESS,
    FUNCTION_NOTABLE,
    FUNCTION_REMARKS,
    FUNCTION_SIZE,
    FUNCTION_INSTRUCTIONS,
    FUNCTION_STACK,
    FUNCTION_COLUMN_COUNT
};

// Names only strings and files that the catalog already has. The caller frees `cell_ids`, which
// are as catalog_cell_ids gives them.
const struct sheet *function_sheet_build(const struct catalog *catalog, struct sheet_list *list,
                                         uint32_t **cell_ids);
