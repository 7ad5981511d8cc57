#include "coordinator/print/sheet_pack.h"

// Its home and its cells. A number follows a flag that it is no blank.
void sheet_pack_cells(const struct sheet_layout *layout, const struct cell *cells,
                      struct bytes home, struct buffer *out)
{
    buffer_add_sized(out, home);
    for (size_t column = 0; column < layout->column_count; column++) {
        if (column_is_number(&layout->columns[column]))
            buffer_add_ulebs(out, (uint64_t[]){!cells[column].text, cells[column].number}, 2);
        else
            buffer_add_sized(out, cell_bytes(cells[column]));
    }
}

void sheet_pack_row(const struct sheet *sheet, size_t row, struct buffer *out)
{
    sheet_pack_cells(&sheet->layout, sheet_row(sheet, row), sheet_home(sheet, row), out);
}

static struct cell unpack_cell(const struct column *column, struct cursor *c)
{
    if (!column_is_number(column))
        return cell_text(cursor_sized(c));
    uint64_t known = cursor_uleb(c), number = cursor_uleb(c);
    return known ? cell_number(number) : cell_blank();
}

void sheet_unpack_rows(struct sheet *sheet, struct cursor *c)
{
    for (size_t row = sheet_row_count(sheet); cursor_left(c); row++) {
        struct bytes home = cursor_sized(c);
        for (size_t column = 0; column < sheet->layout.column_count; column++)
            array_push(&sheet->cells, unpack_cell(&sheet->layout.columns[column], c));
        sheet_set_home(sheet, row, home);
    }
}
