#include "coordinator/print/ranker.h"

#include "coordinator/print/row_source.h"
#include "coordinator/print/sheet_pack.h"

struct ranker ranker_begin(struct sheet *sheet, const char *order, const struct depot *depot)
{
    return (struct ranker){sheet, .rows = {order, .depot = depot}};
}

void ranker_add_cells(struct ranker *ranker, const struct cell *cells)
{
    struct sheet *sheet = ranker->sheet;
    if (ranker->borrows) {
        buffer_add_uleb(&ranker->key, sheet->cells.count);
        sheet_add_cells(sheet, cells, sheet->layout.column_count);
    } else {
        sheet_pack_cells(&sheet->layout, cells, ranker->home, &ranker->key);
    }
    pile_add(&ranker->rows, &ranker->key);
    ranker->home = BYTES("");
}

struct row_reader {
    const char *order;
    struct pile_reader *records;
};

static void *open_rows(const void *context, uint64_t *count)
{
    const struct pile *pile = context;
    *count = pile->count;
    return memory_copy(&(struct row_reader){pile->order, pile_open(pile)}, 1,
                       sizeof(struct row_reader));
}

static bool add_row(void *context, struct sheet *sheet)
{
    const struct row_reader *reader = context;
    struct cursor *c = pile_next(reader->records);
    if (!c)
        return false;
    struct cursor row = cursor_over(record_rest(reader->order, c), c->err);
    sheet_unpack_rows(sheet, &row);
    return true;
}

static void close_rows(void *reader)
{
    pile_close(((struct row_reader *)reader)->records);
    free(reader);
}

static void order_in_place(struct sheet *sheet, struct pile *rows)
{
    struct cell *unordered = memory_copy(sheet->cells.items, sheet->cells.count, sizeof *unordered);
    struct pile_reader *reader = pile_open(rows);
    sheet->cells.count = 0;
    for (struct cursor *c; (c = pile_next(reader));)
        sheet_add_cells(
            sheet, &unordered[cursor_peek_uleb(cursor_over(record_rest(rows->order, c), c->err))],
            sheet->layout.column_count);
    pile_close(reader);
    pile_free(rows);
    free(unordered);
}

void ranker_end(struct ranker *ranker)
{
    struct sheet *sheet = ranker->sheet;
    buffer_free(&ranker->key);
    pile_finish(&ranker->rows);
    if (ranker->borrows) {
        order_in_place(sheet, &ranker->rows);
        return;
    }
    sheet->ranked = memory_copy(&ranker->rows, 1, sizeof ranker->rows);
    row_source_fill((struct row_source){open_rows, add_row, close_rows, sheet->ranked}, sheet,
                    sheet->ranked->runs.count);
    array_free(&sheet->ranked->held);
}
