#include "coordinator/report/views/location_sheets.h"

#include "coordinator/analysis/findings/location_owners.h"

struct source {
    const struct report *report;
    enum location_ranking ranking;
    location_row_adder *add_row;
};

// Goes through the ranking twice: for the project's rows, and for the rest.
struct reader {
    struct location_rows *rows;
    struct location_owners owners;
    unsigned rounds_done;
};

static struct reader reader_open(const struct source *source)
{
    const struct report *report = source->report;
    bool spelled = source->ranking == RANKING_UNIT_FUNCTIONS;
    return (struct reader){
        .rows = location_rows_open(report->dataset->tables[TABLE_LOCATIONS], source->ranking),
        .owners = {&report->ownership, .files = spelled ? report->dataset->files : NULL}};
}

static const struct location_row *reader_next(struct reader *reader)
{
    while (reader->rounds_done < 2) {
        const struct location_row *row = location_rows_next(reader->rows);
        if (!row)
            reader->rounds_done++;
        else if (location_owners_own(&reader->owners, row) == !reader->rounds_done)
            return row;
    }
    return NULL;
}

static void reader_close(struct reader *reader)
{
    location_rows_close(reader->rows);
    location_owners_free(&reader->owners);
}

// Adds up to `count` rows, with copies of their texts.
static void copy_rows(const struct source *source, struct reader *reader, size_t count,
                      struct sheet *sheet)
{
    struct sheet one = {.layout = sheet->layout};
    for (const struct location_row *row; count-- && (row = reader_next(reader));) {
        one.cells.count = one.homes.count = 0;
        source->add_row(&one, source->report->dataset, row);
        sheet_copy_row(sheet, &one, 0);
    }
    sheet_clear(&one);
}

static void read_pages(const struct sheet *sheet, size_t rows_per_page, struct page_sink sink)
{
    struct reader reader = reader_open(sheet->source);
    struct sheet page = {.layout = sheet->layout};
    for (bool more = true; more; sheet_clear(&page)) {
        copy_rows(sheet->source, &reader, rows_per_page, &page);
        more = page.cells.count && sink.take(sink.context, &page);
    }
    reader_close(&reader);
}

void location_sheet_fill(struct sheet *sheet, const struct report *report,
                         enum location_ranking ranking, location_row_adder *add_row)
{
    const struct location_table *table = report->dataset->tables[TABLE_LOCATIONS];
    struct source *source = arena_alloc(&sheet->arena, 1, sizeof *source);
    *source = (struct source){report, ranking, add_row};
    struct reader reader = reader_open(source);
    uint64_t count = location_rows_count(reader.rows);
    if (table->shards) {
        copy_rows(source, &reader, number_max(sheet->layout.brief_rows, 1), sheet);
        sheet->rows_elsewhere = count - number_min(sheet_row_count(sheet), count);
        sheet->read_pages = read_pages;
        sheet->source = source;
    } else {
        array_reserve(&sheet->cells, count * sheet->layout.column_count);
        for (const struct location_row *row; (row = reader_next(&reader));)
            add_row(sheet, report->dataset, row);
    }
    reader_close(&reader);
}
