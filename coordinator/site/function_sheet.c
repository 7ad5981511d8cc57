#include "coordinator/site/function_sheet.h"

#include "coordinator/merge/blocks.h"
#include "coordinator/print/sheet_pack.h"
#include "coordinator/site/giants.h"
#include "coordinator/site/leaders.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#define MOST_LEADER_BYTES (4 * MIB) // before the partitions' lists are narrowed down

static const struct column columns[FUNCTION_COLUMN_COUNT] = {
    [FUNCTION_NAME] = {"function", "Function", COLUMN_FUNCTION, NULL},
    [FUNCTION_FILE] = {"file", "Source", COLUMN_SOURCE, NULL},
    [FUNCTION_LINE] = {"line", "Line", COLUMN_LINE, NULL},
    [FUNCTION_HOTNESS] = {"hotness", "Peak hotness", COLUMN_COUNT, NULL},
    [FUNCTION_NOTABLE] = {"missed", "Misses to look at", COLUMN_COUNT, NULL},
    [FUNCTION_REMARKS] = {"remarks", "Remarks", COLUMN_COUNT, NULL},
    [FUNCTION_SIZE] = {"size", "Code size", COLUMN_BYTES, NULL},
    [FUNCTION_INSTRUCTIONS] = {"instructions", "Instructions", COLUMN_COUNT, NULL},
    [FUNCTION_STACK] = {"stack", "Stack frame", COLUMN_BYTES, NULL},
};

static struct cell frame_cell(const struct frame *frame, enum frame_measure measure)
{
    return frame->known[measure] ? cell_number(frame->measures[measure]) : cell_blank();
}

static bool is_shared_name(const struct catalog *catalog, uint32_t id)
{
    uint32_t end;
    return namesakes_called(catalog->remarks, id, &end) < end;
}

static const struct function *find_in_objects(struct function_lister *lister, struct bytes name,
                                              uint32_t id)
{
    const struct catalog *catalog = lister->catalog;
    const struct function *first = function_reader_find(&lister->objects, name);
    const struct remark_namesake *namesake = namesake_of(catalog->remarks, id);
    if (!first || !namesake)
        return is_shared_name(catalog, id) ? NULL : first;
    size_t count = lister->objects.rows.count;
    struct bytes home = remark_string(catalog->remarks, namesake->file);
    size_t at = COUNT_BEFORE(count, i, bytes_compare(first[i].file, home) < 0);
    return at < count && bytes_equal(first[at].file, home) ? &first[at] : NULL;
}

static uint64_t object_key(const struct catalog *catalog, uint32_t id)
{
    return note_key(NOTE_OBJECT_FUNCTION, catalog_key(catalog, id));
}

static void tell_function(struct board *board, uint64_t key, const struct function *function)
{
    struct buffer value = {0};
    buffer_add_ulebs(&value, (uint64_t[]){function->size, function->line}, 2);
    buffer_add(&value, function->file);
    board_tell(board, note_key(NOTE_OBJECT_FUNCTION, key), buffer_bytes(&value));
    buffer_free(&value);
}

void function_sheet_share(const struct catalog *catalog)
{
    struct board *board = catalog->report->dataset->board;
    struct function_lister lister = {
        catalog, .objects.table = catalog->report->dataset->tables[TABLE_FUNCTIONS]};
    while (function_reader_next(&lister.objects)) {
        const struct function *function = lister.objects.rows.items;
        if (!name_is_shared(catalog->remarks, function->name))
            tell_function(board, namesake_key(function->name, BYTES("")), function);
    }
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        const struct function *function =
            namesake_of(catalog->remarks, id)
                ? find_in_objects(&lister, catalog_string(catalog, id), id)
                : NULL;
        if (function)
            tell_function(board, catalog_key(catalog, id), function);
        if (catalog->function_totals[id].all || is_giant(catalog, id))
            board_ask(board, object_key(catalog, id));
    }
    function_reader_free(&lister.objects);
}

// Zero if the objects lack it.
static struct function object_function(struct function_lister *lister, struct bytes name,
                                       uint32_t id)
{
    const struct catalog *catalog = lister->catalog;
    const struct board *board = catalog->report->dataset->board;
    if (!board_is_partitions(board)) {
        const struct function *function = find_in_objects(lister, name, id);
        return function ? *function : (struct function){0};
    }
    struct answer answer = board_answer(board, object_key(catalog, id));
    if (!answer.count)
        return (struct function){0};
    struct cursor c = cursor_slice(&answer.values, cursor_uleb(&answer.values));
    struct function function = {.size = cursor_uleb(&c)};
    function.line = cursor_uleb32(&c);
    function.file = cursor_bytes(&c, cursor_left(&c));
    return function;
}

// The filters may have left out all that names a file.
static bool set_source(struct cell *cells, const struct catalog *catalog, struct bytes path,
                       uint32_t line)
{
    uint32_t id;
    if (!path.size || !interner_find(&catalog->paths, path, &id))
        return false;
    cells[FUNCTION_FILE] = cell_text(interner_get(&catalog->paths, id));
    cells[FUNCTION_LINE] = cell_number(line);
    return true;
}

struct bytes function_lister_fill(struct function_lister *lister, struct bytes text, uint32_t name,
                                  struct cell cells[FUNCTION_COLUMN_COUNT])
{
    const struct catalog *catalog = lister->catalog;
    bool in_remarks = name < interner_count(&catalog->remarks->strings);
    struct remark_totals totals =
        in_remarks ? catalog->function_totals[name] : (struct remark_totals){0};
    struct function defined = object_function(lister, text, name);
    bool shared = board_is_partitions(catalog->report->dataset->board) && is_giant(catalog, name);
    struct frame frame =
        shared ? giants_frame(catalog, name) : frames_largest(&lister->frames, name);
    const struct cell figures[FUNCTION_COLUMN_COUNT] = {
        [FUNCTION_NAME] = cell_text(text),
        [FUNCTION_FILE] = cell_blank(),
        [FUNCTION_LINE] = cell_blank(),
        [FUNCTION_HOTNESS] = catalog->has_hotness ? cell_number(totals.hottest) : cell_blank(),
        [FUNCTION_NOTABLE] = cell_number(totals.notable),
        [FUNCTION_REMARKS] = cell_number(totals.all),
        [FUNCTION_SIZE] = defined.size ? cell_number(defined.size) : cell_blank(),
        [FUNCTION_INSTRUCTIONS] = frame_cell(&frame, FRAME_INSTRUCTIONS),
        [FUNCTION_STACK] = frame_cell(&frame, FRAME_STACK_BYTES),
    };
    memcpy(cells, figures, sizeof figures);
    // The coordinator of a build that is split does not know what remarks say of a mere callee.
    bool has_home =
        in_remarks && (totals.all || !catalog->indexed || namesake_of(catalog->remarks, name));
    struct remark_place home = has_home ? catalog->report->ownership.homes[name] : REMARK_NOWHERE;
    // Remarks place a function at its opening brace, and objects at its name, as other tables do.
    if (home.file != REMARK_NO_FILE && defined.line &&
        bytes_equal(defined.file, remark_string(catalog->remarks, home.file)))
        home.line = defined.line;
    if (home.file == REMARK_NO_FILE ||
        !set_source(cells, catalog, remark_string(catalog->remarks, home.file), home.line))
        set_source(cells, catalog, defined.file, defined.line);
    return in_remarks ? catalog_address(catalog, name).home : BYTES("");
}

static struct sheet *add_sheet(const struct catalog *catalog, struct sheet_list *list)
{
    return sheet_list_add(
        list,
        &(struct sheet_layout){
            .name = "all-functions",
            .role = SHEET_ALL_FUNCTIONS,
            .section = "Functions",
            .title = "Functions",
            .note = catalog->has_estimates ? "Some hotness is estimated from a profile." : NULL,
            .columns = columns,
            .column_count = FUNCTION_COLUMN_COUNT,
            .chart = CHART_BARS,
            .chart_column = catalog->has_hotness ? FUNCTION_HOTNESS : FUNCTION_NOTABLE,
        });
}

struct sheet *function_lister_open(struct function_lister *lister, struct catalog *catalog)
{
    *lister = (struct function_lister){
        catalog, .objects.table = catalog->report->dataset->tables[TABLE_FUNCTIONS]};
    frames_build(&lister->frames, &catalog->shown);
    return add_sheet(catalog, &catalog->own_sheets);
}

void function_lister_close(struct function_lister *lister)
{
    frames_free(&lister->frames);
    function_reader_free(&lister->objects);
}

struct sheet *function_sheet_build(struct catalog *catalog, const struct id_list *functions)
{
    struct function_lister lister;
    struct sheet *sheet = function_lister_open(&lister, catalog);
    array_reserve(&sheet->cells, functions->ids.count * FUNCTION_COLUMN_COUNT);
    for (size_t i = 0; i < functions->ids.count; i++) {
        uint32_t id = functions->ids.items[i];
        struct cell cells[FUNCTION_COLUMN_COUNT];
        struct bytes home = function_lister_fill(&lister, catalog_string(catalog, id), id, cells);
        sheet_add_cells(sheet, cells, FUNCTION_COLUMN_COUNT);
        sheet_set_home(sheet, i, home);
    }
    function_lister_close(&lister);
    return sheet;
}

void function_sheet_sort(struct sheet *sheet)
{
    size_t count = sheet_row_count(sheet);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, row, ~sheet_row(sheet, row)[FUNCTION_NOTABLE].number);
    SORT_BY(order, count, row, ~sheet_row(sheet, row)[FUNCTION_HOTNESS].number);
    struct sheet unsorted = *sheet;
    *sheet = (struct sheet){unsorted.layout, .arena = unsorted.arena};
    array_reserve(&sheet->cells, unsorted.cells.count);
    for (size_t i = 0; i < count; i++) {
        sheet_add_cells(sheet, sheet_row(&unsorted, order[i].id), FUNCTION_COLUMN_COUNT);
        sheet_set_home(sheet, i, sheet_home(&unsorted, order[i].id));
    }
    array_free(&unsorted.cells);
    array_free(&unsorted.homes);
    free(order);
}

void function_sheet_add_leaders(const struct sheet *sheet, size_t rows_per_slice,
                                struct buffer *out)
{
    struct id_list leaders = leaders_choose(sheet, rows_per_slice);
    for (size_t i = 0; i < leaders.ids.count; i++)
        sheet_pack_row(sheet, leaders.ids.items[i], out);
    array_free(&leaders.ids);
}

static void narrow_leaders(const struct catalog *catalog, size_t rows_per_slice,
                           struct buffer *rows, struct error *err)
{
    struct sheet_list list = {0};
    struct sheet *sheet = add_sheet(catalog, &list);
    struct buffer earlier = *rows;
    struct cursor c = cursor_over(buffer_bytes(&earlier), err);
    sheet_unpack_rows(sheet, &c);
    *rows = (struct buffer){0};
    function_sheet_add_leaders(sheet, rows_per_slice, rows);
    sheet_list_free(&list);
    buffer_free(&earlier);
}

struct sheet *function_sheet_of_leaders(struct catalog *catalog, size_t rows_per_slice,
                                        struct buffer first, struct buffer last)
{
    struct board *board = catalog->report->dataset->board;
    struct buffer kept = {0};
    struct error *err = board ? board_depot(board)->err : &(struct error){0};
    for (struct letters letters = board_letters(board, LETTER_LEADERS, first);
         letters_next(&letters);) {
        buffer_add(&kept, cursor_bytes(&letters.c, cursor_left(&letters.c)));
        if (kept.size > MOST_LEADER_BYTES / grain_of_run())
            narrow_leaders(catalog, rows_per_slice, &kept, err);
    }
    buffer_add(&kept, buffer_bytes(&last));
    narrow_leaders(catalog, rows_per_slice, &kept, err);
    struct sheet *sheet = add_sheet(catalog, &catalog->own_sheets);
    struct cursor c = cursor_over(arena_copy(&sheet->arena, buffer_bytes(&kept)), err);
    sheet_unpack_rows(sheet, &c);
    function_sheet_sort(sheet);
    buffer_free(&kept);
    buffer_free(&last);
    return sheet;
}
