// Slices of the remark table and of sheets.
#include "coordinator/site/data.h"

enum {
    HOTNESS_SOURCE_SHIFT = 3, // above the bits of enum standing
    ROLE_BITS = 2,
};

// 0 for no place, or 1 + the file, and then the line and column.
static void add_place(struct part *part, const struct catalog *catalog, struct remark_place place)
{
    if (place.file == REMARK_NO_FILE) {
        part_add_number(part, 0);
        return;
    }
    part_add_number(part, 1 + (uint64_t)catalog->file_of_string[place.file]);
    part_add_number(part, place.line);
    part_add_number(part, place.column);
}

static bool same_place(struct remark_place a, struct remark_place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

static void add_remark(struct part *part, const struct catalog *catalog, size_t row,
                       struct id_map *messages)
{
    const struct remark *remark = selection_at(&catalog->shown, row);
    part_add_number(part, remark->topic);
    part_add_number(part, remark->function);
    // Counted back from the newest, since most messages are new or recent.
    size_t known = messages->keys.count;
    part_add_number(part, known - id_map_add(messages, remark->message));
    part_add_number(part, catalog->standings[row] | remark_hotness_source(catalog->remarks, remark)
                                                        << HOTNESS_SOURCE_SHIFT);
    part_add_number(part, remark->count);
    part_add_number(part, remark_hotness(catalog->remarks, remark));
}

// Runs of rows, each after its length and the place that they share.
static void add_remarks(struct part *part, const struct catalog *catalog, struct slice *slice,
                        struct id_map *messages)
{
    const struct remark_selection *shown = &catalog->shown;
    for (size_t row = slice->first, end = row; row < slice->end;) {
        struct remark_place place = selection_at(shown, row)->place;
        while (end < slice->end && same_place(selection_at(shown, end)->place, place))
            end++;
        part_add_number(part, end - row);
        add_place(part, catalog, place);
        if (place.file != REMARK_NO_FILE)
            id_map_add(&slice->files, catalog->file_of_string[place.file]);
        for (; row < end; row++) {
            add_remark(part, catalog, row, messages);
            if (row == slice->first ||
                selection_at(shown, row)->function != selection_at(shown, row - 1)->function)
                id_map_add(&slice->functions, selection_at(shown, row)->function);
        }
    }
}

// Most of a message is wording that thousands share. That is its form: for each argument, 1 + its
// string if it is such wording, or 0 for a gap.
struct message_coder {
    const struct catalog *catalog;
    uint32_t wording_key;
    ARRAY(uint32_t) form;
    struct interner forms;
    struct id_map fillers; // the arguments that fill gaps
};

static void add_filler(struct part *part, struct message_coder *coder, uint32_t id)
{
    size_t known = coder->fillers.keys.count;
    size_t back = known - id_map_add(&coder->fillers, id);
    part_add_number(part, back);
    if (back)
        return;
    const struct catalog *catalog = coder->catalog;
    const struct remark_argument *argument = &catalog->remarks->arguments.items[id];
    bool symbol = catalog->report->names.names_function[argument->key];
    uint64_t roles = symbol ? catalog->roles.items[argument->value] : 0;
    part_add_number(part, (uint64_t)argument->value << ROLE_BITS | roles);
    add_place(part, catalog, argument->place);
}

// Its form and then its fillers. Each is counted back from the newest, and spelled out if new.
static void add_message(struct part *part, struct message_coder *coder,
                        const struct remark_message *message)
{
    array_reserve(&coder->form, message->count);
    uint32_t *form = coder->form.items;
    for (size_t at = 0; at < message->count; at++) {
        const struct remark_argument *argument =
            &coder->catalog->remarks->arguments.items[message->arguments[at]];
        bool wording =
            argument->key == coder->wording_key && argument->place.file == REMARK_NO_FILE;
        form[at] = wording ? 1 + argument->value : 0;
    }
    size_t known = interner_count(&coder->forms);
    size_t back =
        known - interner_add(&coder->forms,
                             (struct bytes){(const char *)form, message->count * sizeof *form});
    part_add_number(part, back);
    if (!back) {
        part_add_number(part, message->count);
        for (size_t at = 0; at < message->count; at++)
            part_add_number(part, form[at]);
    }
    for (size_t at = 0; at < message->count; at++)
        if (!form[at])
            add_filler(part, coder, message->arguments[at]);
}

static void add_messages(struct part *part, const struct catalog *catalog,
                         const struct id_map *messages)
{
    struct message_coder coder = {.catalog = catalog};
    if (!interner_find(&catalog->remarks->strings, BYTES("String"), &coder.wording_key))
        coder.wording_key = UINT32_MAX;
    for (size_t i = 0; i < messages->keys.count; i++)
        add_message(part, &coder, &catalog->remarks->messages.items[messages->keys.items[i]]);
    array_free(&coder.form);
    interner_free(&coder.forms);
    id_map_free(&coder.fillers);
}

uint64_t data_write_remarks(struct site_data *data, size_t slice)
{
    struct id_map messages = {0};
    struct part part = {0};
    add_remarks(&part, data->catalog, &data->slices.items[slice], &messages);
    uint64_t hash = part_write(&part, data->folder, "rows", slice);
    add_messages(&part, data->catalog, &messages);
    id_map_free(&messages);
    return hash + part_write(&part, data->folder, "messages", slice);
}

static void add_cell(struct part *part, const struct catalog *catalog, struct slice *slice,
                     size_t row, size_t index)
{
    const struct column *column = &slice->sheet->layout.columns[index];
    struct cell cell = sheet_row(slice->sheet, row)[index];
    if (column_is_number(column) && !cell.text) {
        part_add_number(part, cell.number);
    } else if (column_is_number(column) || !cell.text || !cell.number) {
        part_add_blank(part);
    } else {
        uint32_t id = catalog_cell_id(catalog, slice->sheet, row, index);
        part_add_number(part, id);
        if (column->type == COLUMN_FUNCTION)
            id_map_add(&slice->functions, id);
        else if (column->type == COLUMN_SOURCE)
            id_map_add(&slice->files, id);
    }
}

uint64_t data_write_cells(struct site_data *data, size_t slice)
{
    struct slice *rows = &data->slices.items[slice];
    const struct sheet_layout *layout = &rows->sheet->layout;
    struct part part = {0};
    for (size_t row = rows->first; row < rows->end; row++)
        for (size_t column = 0; column < layout->column_count; column++)
            add_cell(&part, data->catalog, rows, row, column);
    return part_write(&part, data->folder, "cells", slice);
}
