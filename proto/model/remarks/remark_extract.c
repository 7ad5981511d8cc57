#include "proto/model/remarks/remark_extract.h"

#include "proto/base/number.h"
#include "proto/base/renumbering.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_segment.h"

enum { SEGMENT_ROWS = 65536 };

// Cuts some rows, and all that they refer to, out of a table.
struct extract {
    const struct remark_table *table;
    struct remark_segment segment;
    struct renumbering strings, topics, arguments, messages;
};

static uint32_t extract_string(struct extract *extract, uint32_t id)
{
    uint32_t *own = renumbering_at(&extract->strings, id);
    if (!*own) {
        array_push(&extract->segment.strings, remark_string(extract->table, id));
        *own = (uint32_t)extract->segment.strings.count;
    }
    return *own - 1;
}

static struct remark_place extract_place(struct extract *extract, struct remark_place place)
{
    if (place.file != REMARK_NO_FILE)
        place.file = extract_string(extract, place.file);
    return place;
}

static uint32_t extract_topic(struct extract *extract, uint32_t id)
{
    uint32_t *own = renumbering_at(&extract->topics, id);
    if (!*own) {
        struct remark_topic topic = extract->table->topics.items[id];
        topic.pass = extract_string(extract, topic.pass);
        topic.name = extract_string(extract, topic.name);
        array_push(&extract->segment.topics, topic);
        *own = (uint32_t)extract->segment.topics.count;
    }
    return *own - 1;
}

static uint32_t extract_argument(struct extract *extract, uint32_t id)
{
    uint32_t *own = renumbering_at(&extract->arguments, id);
    if (!*own) {
        struct remark_argument argument = extract->table->arguments.items[id];
        argument.key = extract_string(extract, argument.key);
        argument.value = extract_string(extract, argument.value);
        argument.place = extract_place(extract, argument.place);
        array_push(&extract->segment.arguments, argument);
        *own = (uint32_t)extract->segment.arguments.count;
    }
    return *own - 1;
}

static uint32_t extract_message(struct extract *extract, uint32_t id)
{
    uint32_t *own = renumbering_at(&extract->messages, id);
    if (!*own) {
        struct remark_message message = extract->table->messages.items[id];
        for (size_t i = 0; i < message.count; i++)
            array_push(&extract->segment.message_arguments,
                       extract_argument(extract, message.arguments[i]));
        array_push(&extract->segment.message_sizes, (uint32_t)message.count);
        *own = (uint32_t)extract->segment.message_sizes.count;
    }
    return *own - 1;
}

static void extract_row(struct extract *extract, struct remark row)
{
    row.topic = extract_topic(extract, row.topic);
    row.function = extract_string(extract, row.function);
    row.message = extract_message(extract, row.message);
    row.place = extract_place(extract, row.place);
    array_push(&extract->segment.rows, row);
}

static void extract_source(struct extract *extract, struct remark_source source)
{
    source.file = extract_string(extract, source.file);
    source.folder = extract_string(extract, source.folder);
    array_push(&extract->segment.sources, source);
}

// Rows of one function lie all over the table. Each step to a row's content is fetched so far
// ahead.
static inline __attribute__((always_inline)) void prefetch_rows(const struct remark_table *table,
                                                                const uint32_t *rows, size_t left)
{
    enum { ROWS_AHEAD = 24, MESSAGES_AHEAD = 16, ARGUMENTS_AHEAD = 8 };
    if (left <= ROWS_AHEAD)
        return;
    __builtin_prefetch(&table->rows.items[rows[ROWS_AHEAD]]);
    __builtin_prefetch(&table->messages.items[table->rows.items[rows[MESSAGES_AHEAD]].message]);
    __builtin_prefetch(
        table->messages.items[table->rows.items[rows[ARGUMENTS_AHEAD]].message].arguments);
}

void remark_extract_rows(const struct remark_table *table, const uint32_t *rows, size_t count,
                         unsigned besides, struct buffer *out)
{
    struct extract extract = {
        .table = table,
        .strings = renumbering_for(interner_count(&table->strings)),
        .topics = renumbering_for(table->topics.count),
        .arguments = renumbering_for(table->arguments.count),
        .messages = renumbering_for(table->messages.count),
    };
    for (uint32_t i = 0; besides & EXTRACT_ALL_TOPICS && i < table->topics.count; i++)
        extract_topic(&extract, i);
    for (size_t i = 0; i < count; i++) {
        prefetch_rows(table, rows + i, count - i);
        extract_row(&extract, table->rows.items[rows[i]]);
    }
    for (size_t i = 0; besides & EXTRACT_SOURCES && i < table->sources.count; i++)
        extract_source(&extract, table->sources.items[i]);
    remark_segment_encode(&extract.segment, out);
    remark_segment_free(&extract.segment);
    renumbering_free(&extract.strings);
    renumbering_free(&extract.topics);
    renumbering_free(&extract.arguments);
    renumbering_free(&extract.messages);
}

void remark_extract_pieces(const struct remark_table *table, const uint32_t *numbers,
                           struct buffer *pieces)
{
    size_t count = table->rows.count;
    uint32_t *rows = memory_alloc(count, sizeof *rows);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, numbers[id]);
    struct buffer piece = {0};
    for (size_t first = 0, end = 0; first < count && order[first].key != EXTRACT_NO_PIECE;
         first = end, piece.size = 0) {
        for (; end < count && order[end].key == order[first].key; end++)
            rows[end] = order[end].id;
        remark_extract_rows(table, rows + first, end - first, 0, &piece);
        buffer_add_sized(&pieces[order[first].key], buffer_bytes(&piece));
    }
    buffer_free(&piece);
    free(order);
    free(rows);
}

size_t remark_extract_count(const void *self)
{
    const struct remark_table *table = self;
    return number_divide_up(table->rows.count, SEGMENT_ROWS);
}

void remark_extract_encode(const void *self, size_t segment, struct buffer *out)
{
    const struct remark_table *table = self;
    size_t first = segment * SEGMENT_ROWS;
    size_t count = number_min(SEGMENT_ROWS, table->rows.count - first);
    uint32_t *rows = memory_alloc(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)(first + i);
    remark_extract_rows(table, rows, count, segment ? 0 : EXTRACT_SOURCES, out);
    free(rows);
}
