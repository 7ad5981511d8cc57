#include "coordinator/report/query_rows.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/namesakes.h"
#include "coordinator/print/sheet_data.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/report.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"
#include "proto/model/pile.h"

#include <inttypes.h>

#define PIECE_SIZE (256 * KIB)

enum { ROWS_PER_PAGE = 1024 };

enum remark_column {
    FILE_COLUMN,
    LINE_COLUMN,
    COLUMN_COLUMN,
    KIND_COLUMN,
    PASS_COLUMN,
    NAME_COLUMN,
    FUNCTION_COLUMN,
    DEMANGLED_COLUMN,
    HOTNESS_COLUMN,
    ESTIMATED_COLUMN,
    COUNT_COLUMN,
    MESSAGE_COLUMN,
    REMARK_COLUMN_COUNT
};

static const struct column remark_columns[REMARK_COLUMN_COUNT] = {
    {"file", "File", COLUMN_SOURCE, NULL},
    {"line", "Line", COLUMN_LINE, NULL},
    {"column", "Column", COLUMN_NUMBER, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"pass", "Pass", COLUMN_TEXT, NULL},
    {"name", "Name", COLUMN_TEXT, NULL},
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"demangled", "Demangled", COLUMN_TEXT, NULL},
    {"hotness", "Hotness", COLUMN_COUNT, NULL},
    {"hotness_source", "Hotness from", COLUMN_TEXT, NULL},
    {"count", "Occurrences", COLUMN_COUNT, NULL},
    {"message", "Message", COLUMN_TEXT, NULL},
};

static const struct sheet_layout remark_layout = {
    .name = "remarks", .columns = remark_columns, .column_count = REMARK_COLUMN_COUNT};

// Either table, a row at a time.
struct rows {
    const struct sheet_layout *layout;
    const struct sheet *sheet; // or else the remarks
    const struct remark_names *names;
    struct sort_entry *order;
    size_t count;
    bool has_begun; // earlier rows are printed already

    struct cell cells[REMARK_COLUMN_COUNT];
    struct buffer message;
};

static void fill_remark_cells(struct rows *rows, const struct remark *remark)
{
    static const char *const sources[] = {
        [HOTNESS_NONE] = "", [HOTNESS_RECORDED] = "remark", [HOTNESS_ESTIMATED] = "profile"};
    const struct remark_table *table = rows->names->table;
    const struct remark_topic *topic = remark_topic_of(table, remark);
    bool located = remark_is_located(remark);
    rows->message.size = 0;
    remark_names_message(rows->names, remark->message, &rows->message);
    struct cell *cells = rows->cells;
    cells[FILE_COLUMN] =
        located ? cell_text(remark_string(table, remark->place.file)) : cell_blank();
    cells[LINE_COLUMN] = located ? cell_number(remark->place.line) : cell_blank();
    cells[COLUMN_COLUMN] = located ? cell_number(remark->place.column) : cell_blank();
    cells[KIND_COLUMN] = cell_text(bytes_of(remark_kind_name((enum remark_kind)topic->kind)));
    cells[PASS_COLUMN] = cell_text(remark_string(table, topic->pass));
    cells[NAME_COLUMN] = cell_text(remark_string(table, topic->name));
    cells[FUNCTION_COLUMN] = cell_text(remark_string(table, remark->function));
    cells[DEMANGLED_COLUMN] = cell_text(rows->names->readable[remark->function]);
    enum hotness_source source = remark_hotness_source(table, remark);
    cells[HOTNESS_COLUMN] =
        source != HOTNESS_NONE ? cell_number(remark_hotness(table, remark)) : cell_blank();
    cells[ESTIMATED_COLUMN] = cell_text(bytes_of(sources[source]));
    cells[COUNT_COLUMN] = cell_number(remark->count);
    cells[MESSAGE_COLUMN] = cell_text(buffer_bytes(&rows->message));
}

// Valid until the next call.
static const struct cell *cells_of(struct rows *rows, size_t id)
{
    if (rows->sheet)
        return sheet_row(rows->sheet, id);
    fill_remark_cells(rows, &rows->names->table->rows.items[id]);
    return rows->cells;
}

static void sort_by_text(struct rows *rows, size_t column)
{
    struct interner texts = {0};
    for (size_t i = 0; i < rows->count; i++)
        rows->order[i].key =
            interner_add(&texts, cell_bytes(cells_of(rows, rows->order[i].id)[column]));
    uint32_t *ranks = interner_sort(&texts);
    for (size_t i = 0; i < rows->count; i++)
        rows->order[i].key = ranks[rows->order[i].key];
    sort_by_key(rows->order, rows->count);
    free(ranks);
    interner_free(&texts);
}

static bool find_column(const struct sheet_layout *layout, const char *key, size_t *column,
                        struct error *err)
{
    const char **keys = memory_alloc(layout->column_count, sizeof *keys);
    for (size_t c = 0; c < layout->column_count; c++)
        keys[c] = layout->columns[c].key;
    bool found = option_choose("--sort", bytes_of(key), keys, layout->column_count, column, err);
    free((void *)keys);
    return found;
}

static void sort_by_column(struct rows *rows, size_t column)
{
    if (column_is_number(&rows->layout->columns[column]))
        SORT_BY(rows->order, rows->count, id, ~cells_of(rows, id)[column].number);
    else
        sort_by_text(rows, column);
}

static bool sort_rows(struct rows *rows, const char *key, struct error *err)
{
    size_t column;
    bool found = find_column(rows->layout, key, &column, err);
    if (found)
        sort_by_column(rows, column);
    return found;
}

bool query_can_sort_remarks(const char *key, struct error *err)
{
    return find_column(&remark_layout, key, &(size_t){0}, err);
}

// As a compiler would print it, so that editors can jump there.
static void print_remark_line(const struct cell *cells, struct buffer *out)
{
    if (cells[LINE_COLUMN].text) {
        buffer_add_text(out, "<unknown>:0:0: ");
    } else {
        utf8_add_printable(out, cell_bytes(cells[FILE_COLUMN]));
        buffer_printf(out, ":%" PRIu64 ":%" PRIu64 ": ", cells[LINE_COLUMN].number,
                      cells[COLUMN_COLUMN].number);
    }
    static const struct {
        enum remark_column column;
        const char *after;
    } parts[] = {{KIND_COLUMN, ": "},
                 {MESSAGE_COLUMN, " ["},
                 {PASS_COLUMN, "/"},
                 {NAME_COLUMN, "] in "},
                 {DEMANGLED_COLUMN, ""}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        utf8_add_printable(out, bytes_trim(cell_bytes(cells[parts[i].column])));
        buffer_add_text(out, parts[i].after);
    }
    if (!cells[HOTNESS_COLUMN].text)
        buffer_printf(out, " (hotness %" PRIu64 ")", cells[HOTNESS_COLUMN].number);
    buffer_add_byte(out, '\n');
}

static void print_aligned(struct rows *rows, struct buffer *out)
{
    struct sheet chosen = {.layout = *rows->layout};
    for (size_t i = 0; i < rows->count; i++)
        sheet_add_cells(&chosen, cells_of(rows, rows->order[i].id), rows->layout->column_count);
    if (rows->count)
        sheet_print_text(&chosen, rows->count, out);
    array_free(&chosen.cells);
}

// Appends to the writer's buffer.
static void print_row(const struct sheet_layout *layout, const struct cell *cells,
                      enum row_format format, struct json_writer *json)
{
    if (format == ROWS_CSV)
        sheet_row_to_csv(layout, cells, json->out);
    else if (format == ROWS_JSON_LINES)
        sheet_row_to_json(layout, cells, json);
    else
        print_remark_line(cells, json->out);
}

static bool write_if_full(const struct row_request *request, struct buffer *out)
{
    if (out->size < PIECE_SIZE)
        return true;
    bool ok = request->write(buffer_bytes(out));
    out->size = 0;
    return ok;
}

static bool stream_rows(struct rows *rows, const struct row_request *request, struct buffer *out)
{
    struct json_writer json;
    json_open(&json, out, JSON_LINES);
    if (request->format == ROWS_CSV && !rows->has_begun)
        sheet_header_to_csv(rows->layout, out);
    bool ok = true;
    for (size_t i = 0; ok && i < rows->count; i++) {
        print_row(rows->layout, cells_of(rows, rows->order[i].id), request->format, &json);
        ok = write_if_full(request, out);
    }
    json_close(&json);
    return ok;
}

static bool print_and_free(struct rows *rows, const struct row_request *request, struct error *err)
{
    struct buffer out = {0};
    bool ok = !error_is_set(err) && (!request->sort || sort_rows(rows, request->sort, err));
    rows->count = number_min(rows->count, request->limit);
    if (ok && rows->sheet && request->format == ROWS_TEXT)
        print_aligned(rows, &out);
    else if (ok)
        ok = stream_rows(rows, request, &out);
    ok = ok && request->write(buffer_bytes(&out));
    buffer_free(&out);
    buffer_free(&rows->message);
    free(rows->order);
    return ok;
}

static bool share_place_and_name(const struct remark_table *table, uint32_t first, uint32_t second)
{
    const struct remark *a = &table->rows.items[first], *b = &table->rows.items[second];
    return memcmp(&a->place, &b->place, sizeof a->place) == 0 &&
           namesake_name(table, a->function) == namesake_name(table, b->function);
}

// Whether a name is shared depends on the whole build, and the order of a few rows must not.
static void mix_namesakes(const struct remark_table *table, struct sort_entry *order, size_t count)
{
    for (size_t first = 0, end; table->namesakes.count && first < count; first = end) {
        for (end = first + 1;
             end < count && share_place_and_name(table, order[first].id, order[end].id);)
            end++;
        if (table->rows.items[order[first].id].function !=
            table->rows.items[order[end - 1].id].function)
            SORT_BY(order + first, end - first, id,
                    sort_pair(table->rows.items[id].topic, table->rows_as_read[id]));
    }
}

static struct rows rows_of_remarks(const struct report *report)
{
    size_t count = report->remarks.count;
    struct rows rows = {.layout = &remark_layout,
                        .names = &report->names,
                        .order = sort_entries_new(count),
                        .count = count};
    for (size_t i = 0; i < count; i++)
        rows.order[i].id = selection_row(&report->remarks, i);
    mix_namesakes(report->remarks.table, rows.order, count);
    return rows;
}

void query_announce(struct board *board, const struct row_request *request)
{
    size_t column = REMARK_COLUMN_COUNT; // for none
    if (request->sort)
        find_column(&remark_layout, request->sort, &column, &(struct error){0});
    struct buffer news = {0};
    const uint64_t numbers[] = {request->format, column, request->limit};
    buffer_add_ulebs(&news, numbers, COUNT_OF(numbers));
    board_announce(board, NEWS_LISTING, buffer_bytes(&news));
    buffer_free(&news);
}

// Bytes that sort as sort_by_column does.
static struct bytes sort_key(const struct cell *cells, size_t column, char number[sizeof(uint64_t)])
{
    if (column >= REMARK_COLUMN_COUNT)
        return BYTES("");
    if (!column_is_number(&remark_columns[column]))
        return cell_bytes(cells[column]);
    for (size_t i = 0; i < sizeof(uint64_t); i++)
        number[sizeof(uint64_t) - 1 - i] = (char)(~cells[column].number >> 8 * i);
    return (struct bytes){number, sizeof(uint64_t)};
}

// A split build's rows go by sort key and place, and then by partition, which is to say by
// function.
#define LISTING_ORDER "tntnn"

void query_send_remarks(const struct report *report, unsigned grain)
{
    struct board *board = report->dataset->board;
    struct cursor c =
        cursor_over(board_announce(board, NEWS_LISTING, BYTES("")), board_depot(board)->err);
    enum row_format format = (enum row_format)cursor_below(&c, ROW_FORMAT_COUNT);
    size_t column = cursor_below(&c, REMARK_COLUMN_COUNT + 1);
    uint64_t limit = cursor_uleb(&c);
    struct rows rows = rows_of_remarks(report);
    if (column < REMARK_COLUMN_COUNT)
        sort_by_column(&rows, column);
    struct run_writer run = {board_depot(board), .grain = grain};
    struct buffer record = {0};
    struct json_writer json;
    json_open(&json, &record, JSON_LINES);
    for (size_t i = 0; i < rows.count && i < limit; i++, record.size = 0) {
        const struct remark *remark = &report->remarks.table->rows.items[rows.order[i].id];
        const struct cell *cells = cells_of(&rows, rows.order[i].id);
        char number[sizeof(uint64_t)];
        buffer_add_sized(&record, sort_key(cells, column, number));
        buffer_add_uleb(&record, !remark_is_located(remark));
        buffer_add_sized(&record, cell_bytes(cells[FILE_COLUMN]));
        buffer_add_ulebs(&record, (uint64_t[]){remark->place.line, remark->place.column}, 2);
        print_row(&remark_layout, cells, format, &json);
        run_writer_add(&run, buffer_bytes(&record));
    }
    run_writer_finish(&run, NULL);
    json_close(&json);
    buffer_free(&record);
    buffer_free(&rows.message);
    free(rows.order);
}

static bool print_runs(const struct board *board, const struct row_request *request)
{
    struct buffer out = {0};
    if (request->format == ROWS_CSV)
        sheet_header_to_csv(&remark_layout, &out);
    struct pile runs = {LISTING_ORDER, .depot = board_depot(board)};
    size_t count;
    const struct reduce_order *orders = board_last_orders(board, &count);
    for (size_t i = 0; i < count; i++)
        pile_add_run(&runs, &orders[i].outputs, 0);
    struct pile_reader *reader = pile_open(&runs);
    struct cursor *c;
    bool ok = true;
    for (uint64_t left = request->limit; ok && left && (c = pile_next(reader)); left--) {
        buffer_add(&out, record_rest(LISTING_ORDER, c));
        ok = write_if_full(request, &out);
    }
    ok = ok && request->write(buffer_bytes(&out));
    pile_close(reader);
    pile_free(&runs);
    buffer_free(&out);
    return ok;
}

bool query_print_remarks(const struct report *report, const struct row_request *request,
                         struct error *err)
{
    if (report->dataset->board)
        return print_runs(report->dataset->board, request);
    struct rows rows = rows_of_remarks(report);
    return print_and_free(&rows, request, err);
}

static bool column_holds(const struct column *column, enum remark_field field)
{
    static const char *const keys[] = {
        [FIELD_PASS] = "pass", [FIELD_NAME] = "name", [FIELD_KIND] = "kind"};
    if (field == FIELD_FUNCTION)
        return column_is_symbol(column);
    if (field == FIELD_PATH)
        return column->type == COLUMN_PATH || column->type == COLUMN_SOURCE;
    return field == FIELD_TEXT ? column->type == COLUMN_TEXT
                               : strcmp(column->key, keys[field]) == 0;
}

static void keep_allowed(struct rows *rows, const struct remark_filter *filter,
                         const struct file_names *files, enum remark_field field, size_t column)
{
    size_t kept = 0;
    ARRAY(struct bytes) forms = {0};
    for (size_t i = 0; i < rows->count; i++, forms.count = 0) {
        struct bytes text = cell_bytes(cells_of(rows, rows->order[i].id)[column]), spelled;
        array_push(&forms, text);
        rows->message.size = 0;
        if (field == FIELD_FUNCTION && demangle(text, &rows->message))
            array_push(&forms, buffer_bytes(&rows->message));
        for (uint32_t at = 0;
             field == FIELD_PATH && file_names_next_spelling(files, text, &at, &spelled);)
            array_push(&forms, spelled);
        if (remark_filter_allows(filter, field, forms.items, forms.count))
            rows->order[kept++] = rows->order[i];
    }
    rows->count = kept;
    array_free(&forms);
}

static struct rows rows_of_sheet(const struct report *report, const struct sheet *sheet,
                                 const struct remark_filter *filter, struct error *err)
{
    const struct sheet_layout *layout = &sheet->layout;
    size_t count = sheet_row_count(sheet);
    struct rows rows = {
        .layout = layout, .sheet = sheet, .order = sort_entries_new(count), .count = count};
    for (enum remark_field field = 0; filter && field < REMARK_FIELD_COUNT; field++) {
        size_t column = 0;
        while (column < layout->column_count && !column_holds(&layout->columns[column], field))
            column++;
        if (remark_filter_uses(filter, field) && column < layout->column_count)
            keep_allowed(&rows, filter, report->dataset->files, field, column);
        else if (remark_filter_uses(filter, field))
            fail_with(err, "the table %s has no column for --%s", layout->name,
                      filter_options.options[(size_t)field * 2].name);
    }
    return rows;
}

// Of a long sheet. Rows are held only to sort them, or to align them as text.
struct page_listing {
    const struct report *report;
    const struct remark_filter *filter;
    struct row_request request; // its limit is what is left
    struct sheet held;
    bool has_begun, ok;
    struct error *err;
};

static void hold_rows(struct sheet *held, struct rows *rows, uint64_t limit)
{
    for (size_t i = 0; i < rows->count && i < limit; i++)
        sheet_copy_row(held, rows->sheet, rows->order[i].id);
    buffer_free(&rows->message);
    free(rows->order);
}

static void hold_only_the_first(struct page_listing *listing)
{
    struct sheet all = listing->held;
    listing->held = (struct sheet){.layout = all.layout};
    struct rows rows = rows_of_sheet(listing->report, &all, NULL, listing->err);
    sort_rows(&rows, listing->request.sort, listing->err);
    hold_rows(&listing->held, &rows, listing->request.limit);
    sheet_clear(&all);
}

static void print_held(struct page_listing *listing)
{
    struct rows rows = rows_of_sheet(listing->report, &listing->held, NULL, listing->err);
    rows.has_begun = listing->has_begun;
    listing->has_begun = true;
    listing->ok = print_and_free(&rows, &listing->request, listing->err);
    listing->request.limit -= rows.count;
    sheet_clear(&listing->held);
}

static bool list_page(void *context, struct sheet *page)
{
    struct page_listing *listing = context;
    const struct row_request *request = &listing->request;
    struct rows rows = rows_of_sheet(listing->report, page, listing->filter, listing->err);
    hold_rows(&listing->held, &rows, UINT64_MAX);
    if (request->sort && sheet_row_count(&listing->held) / 2 > request->limit)
        hold_only_the_first(listing);
    else if (!request->sort && request->format != ROWS_TEXT)
        print_held(listing);
    return listing->ok && !error_is_set(listing->err) &&
           (request->sort || sheet_row_count(&listing->held) < request->limit);
}

bool query_print_sheet(const struct report *report, const struct sheet *sheet,
                       const struct remark_filter *filter, const struct row_request *request,
                       struct error *err)
{
    if (!sheet->read_pages) {
        struct rows rows = rows_of_sheet(report, sheet, filter, err);
        return print_and_free(&rows, request, err);
    }
    struct page_listing listing = {report,     filter,    *request, {.layout = sheet->layout},
                                   .ok = true, .err = err};
    report_read_pages(report, sheet, ROWS_PER_PAGE, (struct page_sink){list_page, &listing});
    if (listing.ok)
        print_held(&listing);
    return listing.ok;
}

void query_add_problem_sheets(const struct problem_table *table, struct sheet_list *sheets)
{
    static const struct column damaged_columns[] = {{"path", "Input", COLUMN_PATH, NULL},
                                                    {"line", "Line", COLUMN_NUMBER, NULL},
                                                    {"offset", "Offset", COLUMN_NUMBER, NULL},
                                                    {"message", "Problem", COLUMN_TEXT, NULL}};
    static const struct column skipped_columns[] = {{"path", "Input", COLUMN_PATH, NULL},
                                                    {"reason", "Reason", COLUMN_TEXT, NULL}};
    struct sheet *damaged =
        sheet_list_add(sheets, &(struct sheet_layout){.name = "problems",
                                                      .title = "Damaged inputs",
                                                      .columns = damaged_columns,
                                                      .column_count = 4});
    struct sheet *skipped =
        sheet_list_add(sheets, &(struct sheet_layout){.name = "skipped",
                                                      .title = "Skipped inputs",
                                                      .columns = skipped_columns,
                                                      .column_count = 2});
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct problem *row = &table->rows.items[i];
        struct cell path = cell_text(bytes_of(row->path)), position = cell_number(row->position);
        if (row->severity == SEVERITY_SKIPPED)
            sheet_add_row(skipped, path, cell_text(bytes_of(row->message)));
        else
            sheet_add_row(damaged, path, row->place == ERROR_AT_LINE ? position : cell_blank(),
                          row->place == ERROR_AT_OFFSET ? position : cell_blank(),
                          cell_text(bytes_of(row->message)));
    }
}
