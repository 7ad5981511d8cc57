#include "coordinator/site/leaders.h"

size_t leaders_per_column(const struct sheet *sheet, size_t rows_per_slice)
{
    size_t numbers = 0;
    for (size_t i = 0; i < sheet->layout.column_count; i++)
        numbers += column_is_number(&sheet->layout.columns[i]);
    return numbers ? rows_per_slice / numbers : 0;
}

// Findings are numbered by their rows, which leaders would not keep.
bool leaders_are_needed(const struct sheet *sheet, size_t rows_per_slice)
{
    return leaders_per_column(sheet, rows_per_slice) && sheet_row_count(sheet) > rows_per_slice &&
           sheet->layout.role != SHEET_FINDINGS;
}

struct id_list leaders_choose(const struct sheet *sheet, size_t rows_per_slice)
{
    struct id_list leaders = {0};
    size_t limit = leaders_per_column(sheet, rows_per_slice), rows = sheet_row_count(sheet);
    for (size_t column = 0; column < sheet->layout.column_count; column++) {
        if (!column_is_number(&sheet->layout.columns[column]))
            continue;
        struct shortlist list = {0};
        for (uint32_t row = 0; row < rows; row++) {
            struct cell cell = sheet_row(sheet, row)[column];
            bool blank = cell.text != NULL;
            shortlist_offer(&list, limit, &(struct contender){{blank, ~cell.number}, row});
        }
        shortlist_finish(&list, limit, &leaders);
    }
    id_list_tidy(&leaders);
    return leaders;
}
