#include "coordinator/report/views/location_sheets.h"

#include "coordinator/analysis/findings/location_owners.h"
#include "coordinator/print/row_source.h"

struct location_source {
    const struct report *report;
    enum location_ranking ranking;
    location_row_adder *add_row;
};

// Goes through the ranking twice: for the project's rows, and for the rest.
struct reader {
    const struct location_source *source;
    struct location_rows *rows;
    struct location_owners owners;
    unsigned rounds_done;
};

static void *reader_open(const void *context, uint64_t *count)
{
    const struct location_source *source = context;
    const struct dataset *dataset = source->report->dataset;
    struct reader reader = {
        source, location_rows_open(dataset->tables[TABLE_LOCATIONS], source->ranking),
        .owners = {&source->report->ownership,
                   .files = source->ranking == RANKING_UNIT_FUNCTIONS ? dataset->files : NULL}};
    *count = location_rows_count(reader.rows);
    return memory_copy(&reader, 1, sizeof reader);
}

static bool reader_add_row(void *opaque, struct sheet *sheet)
{
    struct reader *reader = opaque;
    while (reader->rounds_done < 2) {
        const struct location_row *row = location_rows_next(reader->rows);
        if (!row) {
            reader->rounds_done++;
        } else if (location_owners_own(&reader->owners, row) == !reader->rounds_done) {
            reader->source->add_row(sheet, reader->source->report->dataset, row);
            return true;
        }
    }
    return false;
}

static void reader_close(void *opaque)
{
    struct reader *reader = opaque;
    location_rows_close(reader->rows);
    location_owners_free(&reader->owners);
    free(reader);
}

void location_sheet_fill(struct sheet *sheet, const struct report *report,
                         enum location_ranking ranking, location_row_adder *add_row)
{
    const struct location_table *table = report->dataset->tables[TABLE_LOCATIONS];
    struct location_source *source = arena_alloc(&sheet->arena, 1, sizeof *source);
    *source = (struct location_source){report, ranking, add_row};
    row_source_fill((struct row_source){reader_open, reader_add_row, reader_close, source}, sheet,
                    table->shards);
}
