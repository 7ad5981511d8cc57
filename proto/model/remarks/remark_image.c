#include "proto/model/remarks/remark_image.h"

#define BORROW(array, from) ((array).items = (from).items, (array).count = (from).count)
#define TAKE(array, from) \
    (free((array).items), BORROW(array, from), (array).capacity = (from).capacity, \
     (from).items = NULL)

static void list_messages(const struct remark_segment *segment, struct remark_message *messages)
{
    const uint32_t *arguments = segment->message_arguments.items;
    for (size_t i = 0; i < segment->message_sizes.count; arguments += messages[i++].count)
        messages[i] = (struct remark_message){arguments, segment->message_sizes.items[i]};
}

struct remark_table remark_table_over(const struct remark_segment *segment, struct arena *arena)
{
    struct remark_table table = {0};
    BORROW(table.strings.strings, segment->strings);
    BORROW(table.topics, segment->topics);
    BORROW(table.arguments, segment->arguments);
    BORROW(table.rows, segment->rows);
    BORROW(table.sources, segment->sources);
    table.messages.count = segment->message_sizes.count;
    table.messages.items = arena_alloc(arena, table.messages.count, sizeof *table.messages.items);
    list_messages(segment, table.messages.items);
    return table;
}

void remark_image_encode(const struct remark_table *table, struct buffer *out)
{
    struct remark_segment segment = {0};
    BORROW(segment.strings, table->strings.strings);
    BORROW(segment.topics, table->topics);
    BORROW(segment.arguments, table->arguments);
    BORROW(segment.rows, table->rows);
    for (size_t i = 0; i < table->messages.count; i++) {
        struct remark_message message = table->messages.items[i];
        array_append(&segment.message_arguments, message.arguments, message.count);
        array_push(&segment.message_sizes, (uint32_t)message.count);
    }
    remark_segment_encode(&segment, out);
    array_free(&segment.message_arguments);
    array_free(&segment.message_sizes);
}

bool remark_image_load(struct remark_table *table, struct bytes image, struct error *err)
{
    struct remark_segment segment = {0};
    bool ok = remark_segment_decode(image, &segment, err);
    for (uint32_t id = 0; ok && id < segment.strings.count; id++)
        ok = interner_add(&table->strings, segment.strings.items[id]) == id ||
             fail_with(err, "a partition has a string twice");
    if (ok) {
        table->messages.count = segment.message_sizes.count;
        list_messages(&segment, array_reserve(&table->messages, table->messages.count));
        array_push(&table->message_storage, segment.message_arguments.items);
        segment.message_arguments.items = NULL;
        TAKE(table->topics, segment.topics);
        TAKE(table->arguments, segment.arguments);
        TAKE(table->rows, segment.rows);
    }
    remark_segment_free(&segment);
    return ok;
}
