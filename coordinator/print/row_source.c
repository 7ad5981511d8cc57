#include "coordinator/print/row_source.h"

#include "proto/base/number.h"

// Adds up to `count` rows, with copies of their texts. False if there were fewer.
static bool copy_rows(const struct row_source *source, void *reader, size_t count,
                      struct sheet *sheet)
{
    struct sheet one = {.layout = sheet->layout};
    for (; count && source->add_row(reader, &one); count--) {
        sheet_copy_row(sheet, &one, 0);
        one.cells.count = one.homes.count = 0;
    }
    sheet_clear(&one);
    return !count;
}

static void read_pages(const struct sheet *sheet, size_t rows_per_page, struct page_sink sink)
{
    const struct row_source *source = sheet->source;
    void *reader = source->open(source->context, &(uint64_t){0});
    struct sheet page = {.layout = sheet->layout};
    for (bool more = true; more; sheet_clear(&page)) {
        bool full = copy_rows(source, reader, rows_per_page, &page);
        more = page.cells.count && sink.take(sink.context, &page) && full;
    }
    source->close(reader);
}

void row_source_fill(struct row_source source, struct sheet *sheet, bool is_long)
{
    uint64_t count;
    void *reader = source.open(source.context, &count);
    if (is_long) {
        copy_rows(&source, reader, number_max(sheet->layout.brief_rows, 1), sheet);
        sheet->rows_elsewhere = count - number_min(sheet_row_count(sheet), count);
        sheet->read_pages = read_pages;
        sheet->source =
            memcpy(arena_alloc(&sheet->arena, 1, sizeof source), &source, sizeof source);
    } else {
        array_reserve(&sheet->cells, count * sheet->layout.column_count);
        while (source.add_row(reader, sheet))
            continue;
    }
    source.close(reader);
}
