#include "coordinator/print/sheet.h"

#include "proto/model/pile.h"

#include <assert.h>

struct sheet *sheet_list_add(struct sheet_list *list, const struct sheet_layout *layout)
{
    struct sheet *sheet = memory_zeroed(1, sizeof *sheet);
    sheet->layout = *layout;
    array_push(&list->sheets, sheet);
    return sheet;
}

const struct sheet *sheet_list_find(const struct sheet_list *list, const char *name)
{
    for (size_t i = 0; i < list->sheets.count; i++)
        if (strcmp(list->sheets.items[i]->layout.name, name) == 0)
            return list->sheets.items[i];
    return NULL;
}

const struct sheet *sheet_list_in_role(const struct sheet_list *list, enum sheet_role role)
{
    for (size_t i = 0; i < list->sheets.count; i++)
        if (list->sheets.items[i]->layout.role == role)
            return list->sheets.items[i];
    return NULL;
}

void sheet_list_free(struct sheet_list *list)
{
    for (size_t i = 0; i < list->sheets.count; i++) {
        sheet_clear(list->sheets.items[i]);
        free(list->sheets.items[i]);
    }
    array_free(&list->sheets);
}

void sheet_add_cells(struct sheet *sheet, const struct cell *cells, size_t count)
{
    assert(count == sheet->layout.column_count);
    array_append(&sheet->cells, cells, count);
}

void sheet_copy_row(struct sheet *to, const struct sheet *from, size_t row)
{
    for (size_t column = 0; column < from->layout.column_count; column++) {
        struct cell cell = sheet_row(from, row)[column];
        if (cell.text)
            cell = cell_text(arena_copy(&to->arena, cell_bytes(cell)));
        array_push(&to->cells, cell);
    }
    if (sheet_home(from, row).size)
        sheet_set_home(to, sheet_row_count(to) - 1, arena_copy(&to->arena, sheet_home(from, row)));
}

void sheet_clear(struct sheet *sheet)
{
    array_free(&sheet->cells);
    array_free(&sheet->homes);
    arena_free(&sheet->arena);
    if (sheet->ranked)
        pile_free(sheet->ranked);
    free(sheet->ranked);
    sheet->ranked = NULL;
}

struct cell cell_share(uint64_t part, uint64_t whole)
{
    enum { HUNDREDTHS = 10000 };
    // What this drops lies far below the last digit.
    for (; part > UINT64_MAX / HUNDREDTHS; part /= 2)
        whole /= 2;
    return whole ? cell_number(part * HUNDREDTHS / whole) : cell_blank();
}

struct bytes sheet_home(const struct sheet *sheet, size_t row)
{
    return row < sheet->homes.count ? sheet->homes.items[row] : BYTES("");
}

void sheet_set_home(struct sheet *sheet, size_t row, struct bytes file)
{
    while (file.size && sheet->homes.count <= row)
        array_push(&sheet->homes, BYTES(""));
    if (row < sheet->homes.count)
        sheet->homes.items[row] = file;
}
