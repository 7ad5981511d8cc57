#include "coordinator/print/ranker.h"

#include "coordinator/print/row_source.h"
#include "coordinator/print/sheet_pack.h"

struct ranker ranker_begin(struct sheet *sheet, const char *order, const struct depot *depot)
{
    return (struct ranker){sheet, .rows = {order, .depot = depot}};
}

void ranker_add_cells(struct ranker *ranker, const struct cell *cells)
{
    sheet_pack_cells(&ranker->sheet->layout, cells, ranker->home, &ranker->key);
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

void ranker_end(struct ranker *ranker)
{
    struct sheet *sheet = ranker->sheet;
    buffer_free(&ranker->key);
    pile_finish(&ranker->rows);
    sheet->ranked = memory_copy(&ranker->rows, 1, sizeof ranker->rows);
    row_source_fill((struct row_source){open_rows, add_row, close_rows, sheet->ranked}, sheet,
                    sheet->ranked->runs.count);
    array_free(&sheet->ranked->held);
}
