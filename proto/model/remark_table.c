#include "proto/model/remark_table.h"

#include "proto/base/number.h"
#include "proto/model/remark_merge.h"
#include "proto/model/remark_segment.h"

// A snapshot's segments are written and read in parallel. Each repeats the strings that it uses.
enum { SEGMENT_ROWS = 65536 };

// Cuts some rows, and all that they refer to, out of a table. Each map gives a table's id the
// segment's, plus one.
struct extract {
    const struct remark_table *table;
    struct remark_segment segment;
    uint32_t *strings, *topics, *arguments, *messages;
};

static uint32_t extract_string(struct extract *extract, uint32_t id)
{
    if (!extract->strings[id]) {
        array_push(&extract->segment.strings, remark_string(extract->table, id));
        extract->strings[id] = (uint32_t)extract->segment.strings.count;
    }
    return extract->strings[id] - 1;
}

static struct remark_place extract_place(struct extract *extract, struct remark_place place)
{
    if (place.file != REMARK_NO_FILE)
        place.file = extract_string(extract, place.file);
    return place;
}

static uint32_t extract_topic(struct extract *extract, uint32_t id)
{
    if (!extract->topics[id]) {
        struct remark_topic topic = extract->table->topics.items[id];
        topic.pass = extract_string(extract, topic.pass);
        topic.name = extract_string(extract, topic.name);
        array_push(&extract->segment.topics, topic);
        extract->topics[id] = (uint32_t)extract->segment.topics.count;
    }
    return extract->topics[id] - 1;
}

static uint32_t extract_argument(struct extract *extract, uint32_t id)
{
    if (!extract->arguments[id]) {
        struct remark_argument argument = extract->table->arguments.items[id];
        argument.key = extract_string(extract, argument.key);
        argument.value = extract_string(extract, argument.value);
        argument.place = extract_place(extract, argument.place);
        array_push(&extract->segment.arguments, argument);
        extract->arguments[id] = (uint32_t)extract->segment.arguments.count;
    }
    return extract->arguments[id] - 1;
}

static uint32_t extract_message(struct extract *extract, uint32_t id)
{
    if (!extract->messages[id]) {
        struct remark_message message = extract->table->messages.items[id];
        for (size_t i = 0; i < message.count; i++)
            array_push(&extract->segment.message_arguments,
                       extract_argument(extract, message.arguments[i]));
        array_push(&extract->segment.message_sizes, (uint32_t)message.count);
        extract->messages[id] = (uint32_t)extract->segment.message_sizes.count;
    }
    return extract->messages[id] - 1;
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

static size_t segment_count(const void *self)
{
    const struct remark_table *table = self;
    return number_divide_up(table->rows.count, SEGMENT_ROWS);
}

static void encode(const void *self, size_t segment, struct buffer *out)
{
    const struct remark_table *table = self;
    struct extract extract = {
        .table = table,
        .strings = memory_zeroed(interner_count(&table->strings), sizeof(uint32_t)),
        .topics = memory_zeroed(table->topics.count, sizeof(uint32_t)),
        .arguments = memory_zeroed(table->arguments.count, sizeof(uint32_t)),
        .messages = memory_zeroed(table->messages.count, sizeof(uint32_t)),
    };
    size_t end = number_min((segment + 1) * SEGMENT_ROWS, table->rows.count);
    for (size_t i = segment * SEGMENT_ROWS; i < end; i++)
        extract_row(&extract, table->rows.items[i]);
    for (size_t i = 0; segment == 0 && i < table->sources.count; i++)
        extract_source(&extract, table->sources.items[i]);
    remark_segment_encode(&extract.segment, out);
    remark_segment_free(&extract.segment);
    free(extract.strings);
    free(extract.topics);
    free(extract.arguments);
    free(extract.messages);
}

static void *create(void)
{
    struct remark_table *table = memory_zeroed(1, sizeof *table);
    table->merge = remark_merge_new();
    return table;
}

static void destroy(void *self)
{
    struct remark_table *table = self;
    remark_merge_free(table->merge);
    interner_free(&table->strings);
    array_free(&table->topics);
    array_free(&table->arguments);
    array_free(&table->messages);
    array_free(&table->rows);
    array_free(&table->sources);
    for (size_t i = 0; i < table->message_storage.count; i++)
        free(table->message_storage.items[i]);
    array_free(&table->message_storage);
    free(table);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    return remark_merge_segment(self, segment, origin, err);
}

static void finish(void *self, unsigned threads)
{
    remark_merge_finish(self, threads);
}

const struct remark_argument *remark_find_argument(const struct remark_table *table,
                                                   const struct remark *remark, uint32_t key)
{
    struct remark_message message = table->messages.items[remark->message];
    for (size_t i = 0; i < message.count; i++)
        if (table->arguments.items[message.arguments[i]].key == key)
            return &table->arguments.items[message.arguments[i]];
    return NULL;
}

const struct table_type remark_table_type = {
    .name = "remarks",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .concurrent = true,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
};
