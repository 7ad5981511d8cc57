// Slices of sheets, for web/sheets.js.
#include "coordinator/site/glossary.h"
#include "coordinator/site/leaders.h"
#include "coordinator/site/mentions.h"

struct cell_writer {
    const struct site_data *data;
    const struct catalog *catalog;
    const struct sheet *sheet;
    const uint32_t *ids; // by cell
    struct part part;
    struct id_map functions, files, strings;
};

static void add_cell(struct cell_writer *writer, size_t row, size_t index)
{
    const struct column *column = &writer->sheet->layout.columns[index];
    struct cell cell = sheet_row(writer->sheet, row)[index];
    if (column_is_number(column) && !cell.text) {
        part_add_number(&writer->part, cell.number);
    } else if (column_is_number(column) || !cell.text || !cell.number) {
        part_add_blank(&writer->part);
    } else {
        uint32_t id = writer->ids[row * writer->sheet->layout.column_count + index];
        part_add_number(&writer->part, column->type == COLUMN_SOURCE
                                           ? id
                                           : catalog_written_id(writer->catalog, id));
        if (column->type == COLUMN_FUNCTION)
            id_map_add(&writer->functions, id);
        if (column->type == COLUMN_SOURCE)
            id_map_add(&writer->files, id);
        else if (writer->catalog->indexed)
            id_map_add(&writer->strings, id);
    }
}

static void add_row(struct cell_writer *writer, size_t row)
{
    for (size_t column = 0; column < writer->sheet->layout.column_count; column++)
        add_cell(writer, row, column);
}

static void add_leaders(struct cell_writer *writer)
{
    struct id_list leaders = leaders_choose(
        writer->sheet, data_rows_per_slice(writer->data, writer->sheet->layout.column_count));
    for (size_t i = 0; i < leaders.ids.count; i++)
        add_row(writer, leaders.ids.items[i]);
    array_free(&leaders.ids);
}

uint64_t data_write_cells(struct site_data *data, size_t index)
{
    struct slice *slice = &data->slices.items[index];
    struct cell_writer writer = {.data = data,
                                 .catalog = slice->catalog,
                                 .sheet = slice->sheet,
                                 .ids = catalog_cell_ids(slice->catalog, slice->sheet)};
    // The list of functions has no rows here but its leaders.
    if (slice->kind == SLICE_LEADERS && !slice->end)
        add_leaders(&writer);
    for (size_t row = slice->first; row < slice->end; row++)
        add_row(&writer, row);
    data_add_file_records(&writer.part, slice->catalog, &writer.files,
                          slice->sheet->layout.role != SHEET_ALL_FUNCTIONS);
    uint64_t hash = part_write(&writer.part, data->sink, "cells", index);

    if (slice->catalog->indexed && slice->kind == SLICE_CELLS) {
        slice->signature = signature_new();
        for (size_t i = 0; i < writer.files.keys.count; i++)
            signature_add(slice->signature, interner_get(&slice->catalog->paths,
                                                         (uint32_t)writer.files.keys.items[i]));
    }
    if (slice->catalog->indexed)
        hash += glossary_write(data, index, &writer.strings, NULL);
    id_map_free(&writer.strings);
    mentions_keep(slice, &writer.functions, &writer.files);
    return hash;
}
