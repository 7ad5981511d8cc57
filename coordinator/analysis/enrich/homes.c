#include "coordinator/analysis/enrich/homes.h"

#include "coordinator/analysis/enrich/function_times.h"
#include "coordinator/merge/board.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"

static void add_home(struct remark_table *table, uint32_t name, struct remark_place place,
                     enum home_witness witness)
{
    if (place.file != REMARK_NO_FILE && place.line)
        array_push(&table->homes, (struct remark_home){name, place.file, place.line, witness});
}

// Marks in `named` each string that is a function's name.
static void survey_remarks(struct remark_table *table, const uint32_t *row_files, bool *named)
{
    uint32_t caller = UINT32_MAX, callee = UINT32_MAX, stack_size = UINT32_MAX;
    interner_find(&table->strings, BYTES("Caller"), &caller);
    interner_find(&table->strings, BYTES("Callee"), &callee);
    interner_find(&table->strings, BYTES("StackSize"), &stack_size);
    bool *inlined = memory_zeroed(table->arguments.count, sizeof *inlined);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_topic *topic = remark_topic_of(table, row);
        named[row->function] = true;
        if (topic->name == stack_size && !row->place.column)
            add_home(table, row->function, (struct remark_place){row_files[i], row->place.line, 0},
                     HOME_OF_CODE);
        const struct remark_argument *argument =
            topic->kind == REMARK_PASSED ? remark_find_argument(table, row, callee) : NULL;
        if (argument)
            inlined[argument - table->arguments.items] = true;
    }
    bool names_function = false;
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        if (!i || argument->key != argument[-1].key)
            names_function = remark_key_names_function(remark_string(table, argument->key));
        if (!names_function)
            continue;
        named[argument->value] = true;
        add_home(table, argument->value, argument->place,
                 argument->key == caller ? HOME_OF_CALLER
                 : inlined[i]            ? HOME_OF_INLINED
                                         : HOME_OF_MENTION);
    }
    free(inlined);
}

// Only names that they have several times: the objects are asked directly about the others.
static void survey_objects(struct remark_table *table, const struct function_table *functions)
{
    for (struct function_reader reader = {.table = functions}; function_reader_next(&reader);) {
        for (size_t i = 0; reader.rows.count > 1 && i < reader.rows.count; i++) {
            const struct function *row = &reader.rows.items[i];
            if (!row->line || !row->file.size)
                continue;
            uint32_t name = interner_add(&table->strings, row->name);
            add_home(table, name,
                     (struct remark_place){interner_add(&table->strings, row->file), row->line, 0},
                     HOME_IN_OBJECT);
        }
    }
}

static int compare_homes(const void *left, const void *right, void *table)
{
    const struct remark_home *a = left, *b = right;
    int order = number_compare(a->witness, b->witness);
    if (!order && a->file != b->file)
        order = bytes_compare(remark_string(table, a->file), remark_string(table, b->file));
    return order ? order : number_compare(a->line, b->line);
}

static void order_homes(struct remark_table *table)
{
    size_t count = table->homes.count;
    struct remark_home *homes = table->homes.items;
    struct remark_home *unordered = memory_copy(homes, count, sizeof *homes);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, unordered[id].name);
    for (size_t i = 0; i < count; i++)
        homes[i] = unordered[order[i].id];
    for (size_t first = 0, end; first < count; first = end) {
        end = homes_end_of_name(table, first);
        sort_items(homes + first, end - first, sizeof *homes, compare_homes, table);
    }
    table->homes.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || memcmp(&homes[i], array_last(&table->homes), sizeof *homes) != 0)
            homes[table->homes.count++] = homes[i];
    free(order);
    free(unordered);
}

bool homes_differ(const struct remark_home *homes, size_t count)
{
    const struct remark_home *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!home_is_definition(&homes[i]))
            continue;
        if (first && first->file != homes[i].file)
            return true;
        first = &homes[i];
    }
    return false;
}

static void encode_home(const struct remark_table *table, const struct remark_home *home,
                        struct buffer *out)
{
    buffer_add_uleb(out, home->witness);
    buffer_add_uleb(out, home->line);
    buffer_add_sized(out, remark_string(table, home->file));
}

static void decode_home(struct remark_table *table, uint32_t name, struct cursor *c)
{
    enum home_witness witness = (enum home_witness)cursor_below(c, HOME_WITNESS_COUNT);
    struct remark_place place = {.line = cursor_uleb32(c)};
    place.file = interner_add(&table->strings, cursor_sized(c));
    add_home(table, name, place, witness);
}

static uint64_t key_of(struct bytes name)
{
    return note_key(NOTE_HOMES, hash_bytes(name));
}

static void ask_about_traces(struct remark_table *table, const struct dataset *as_read)
{
    struct arena names = {0};
    struct slowest_functions slowest =
        function_times_slowest(as_read->tables[TABLE_TRACES], &names);
    for (size_t i = 0; i < slowest.count; i++) {
        interner_add(&table->strings, slowest.times[i].name);
        board_ask(as_read->board, key_of(slowest.times[i].name));
    }
    arena_free(&names);
}

static void tell_homes(const struct remark_table *table, const bool *named, struct board *board)
{
    struct buffer value = {0};
    for (size_t i = 0; i < table->homes.count; i++, value.size = 0) {
        encode_home(table, &table->homes.items[i], &value);
        board_tell(board, key_of(remark_string(table, table->homes.items[i].name)),
                   buffer_bytes(&value));
    }
    for (uint32_t id = 0; id < interner_count(&table->as_read->strings); id++)
        if (named[id])
            board_ask(board, key_of(remark_string(table, id)));
    buffer_free(&value);
}

static void take_homes(struct remark_table *table, const struct board *board)
{
    for (uint32_t id = 0, count = interner_count(&table->strings); id < count; id++) {
        struct answer answer = board_answer(board, key_of(remark_string(table, id)));
        for (size_t i = 0; i < answer.count; i++) {
            struct cursor c = cursor_slice(&answer.values, cursor_uleb(&answer.values));
            decode_home(table, id, &c);
        }
    }
}

// The conclusion has the paths that the answers brought, and then the homes.
static void settle_homes(struct remark_table *table, struct board *board)
{
    uint32_t known = interner_count(&table->strings);
    if (board)
        take_homes(table, board);
    order_homes(table);
    if (!board_is_partitions(board))
        return;
    struct buffer conclusion = {0};
    buffer_add_uleb(&conclusion, interner_count(&table->strings) - known);
    for (uint32_t id = known; id < interner_count(&table->strings); id++)
        buffer_add_sized(&conclusion, remark_string(table, id));
    for (size_t i = 0; i < table->homes.count; i++) {
        const struct remark_home *home = &table->homes.items[i];
        const uint64_t numbers[] = {home->name - (i ? home[-1].name : 0), home->file, home->line,
                                    home->witness};
        buffer_add_ulebs(&conclusion, numbers, COUNT_OF(numbers));
    }
    board_conclude(board, buffer_bytes(&conclusion));
    buffer_free(&conclusion);
}

static void recall_homes(struct remark_table *table, struct cursor *c)
{
    for (size_t left = cursor_count(c, 1); left; left--)
        interner_add(&table->strings, cursor_sized(c));
    uint32_t count = interner_count(&table->strings);
    for (uint32_t name = 0; cursor_left(c);) {
        name += (uint32_t)cursor_below(c, count - name);
        struct remark_place place = {.file = (uint32_t)cursor_below(c, count)};
        place.line = cursor_uleb32(c);
        enum home_witness witness = (enum home_witness)cursor_below(c, HOME_WITNESS_COUNT);
        if (cursor_ok(c))
            add_home(table, name, place, witness);
    }
}

static void send_shared_names(const struct remark_table *table, struct board *board)
{
    struct buffer letter = {0};
    for (size_t first = 0, end; first < table->homes.count; first = end) {
        end = homes_end_of_name(table, first);
        if (!homes_differ(&table->homes.items[first], end - first))
            continue;
        buffer_add_sized(&letter, remark_string(table, table->homes.items[first].name));
        buffer_add_uleb(&letter, end - first);
        for (size_t i = first; i < end; i++)
            encode_home(table, &table->homes.items[i], &letter);
    }
    board_send(board, LETTER_HOMES, buffer_bytes(&letter));
    buffer_free(&letter);
}

static void receive_shared_names(struct remark_table *table, struct board *board)
{
    for (struct letters letters = board_letters(board, LETTER_HOMES, (struct buffer){0});
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            uint32_t name = interner_add(&table->strings, cursor_sized(&letters.c));
            for (size_t left = cursor_count(&letters.c, 3); left; left--)
                decode_home(table, name, &letters.c);
        }
    }
    order_homes(table);
}

bool homes_collect(struct remark_table *table, const uint32_t *row_files,
                   const struct dataset *as_read)
{
    struct board *board = as_read->board;
    // The answers have a partition's own homes too.
    if (!board_is_partitions(board) || board_listens(board)) {
        bool *named = memory_zeroed(interner_count(&table->strings), sizeof *named);
        survey_remarks(table, row_files, named);
        survey_objects(table, as_read->tables[TABLE_FUNCTIONS]);
        if (board) {
            tell_homes(table, named, board);
            ask_about_traces(table, as_read);
        }
        free(named);
    }
    if (!board_meet(board))
        return false;
    struct cursor conclusion = board_conclusion(board);
    if (cursor_left(&conclusion))
        recall_homes(table, &conclusion);
    else
        settle_homes(table, board);
    if (board_listens(board))
        send_shared_names(table, board);
    if (!board_meet(board))
        return false;
    if (board && !board_is_partitions(board))
        receive_shared_names(table, board);
    return true;
}
