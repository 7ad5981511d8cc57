#include "proto/model/remarks/remark_batch.h"

#include "proto/model/remarks/remark_segment.h"

// What an interner or a set spends on an entry besides its content.
enum { ENTRY_OVERHEAD = 32 };

static uint32_t intern(struct remark_batch *batch, struct interner *interner, struct bytes content)
{
    uint32_t count = interner_count(interner), id = interner_add(interner, content);
    if (id == count)
        batch->content_size += content.size + ENTRY_OVERHEAD;
    return id;
}

uint32_t remark_batch_string(struct remark_batch *batch, struct bytes text)
{
    return intern(batch, &batch->strings, text);
}

uint32_t remark_batch_topic(struct remark_batch *batch, struct remark_topic topic)
{
    return intern(batch, &batch->topics, REMARK_RECORD_BYTES(&topic));
}

uint32_t remark_batch_argument(struct remark_batch *batch, struct remark_argument argument)
{
    return intern(batch, &batch->arguments, REMARK_RECORD_BYTES(&argument));
}

uint32_t remark_batch_message(struct remark_batch *batch, struct remark_message message)
{
    return intern(batch, &batch->messages, remark_message_bytes(message));
}

void remark_batch_add(struct remark_batch *batch, const struct remark *remark)
{
    size_t count = batch->remarks.rows.count;
    remark_set_add(&batch->remarks, remark, remark_hash(remark));
    batch->content_size += (batch->remarks.rows.count - count) * (sizeof *remark + ENTRY_OVERHEAD);
}

void remark_batch_encode(const struct remark_batch *batch, struct buffer *out)
{
    struct remark_segment segment = {0};
    for (uint32_t i = 0; i < interner_count(&batch->topics); i++)
        array_push(&segment.topics,
                   *(const struct remark_topic *)interner_get(&batch->topics, i).data);
    for (uint32_t i = 0; i < interner_count(&batch->arguments); i++)
        array_push(&segment.arguments,
                   *(const struct remark_argument *)interner_get(&batch->arguments, i).data);
    for (uint32_t i = 0; i < interner_count(&batch->messages); i++) {
        struct remark_message message = remark_message_of(interner_get(&batch->messages, i));
        array_append(&segment.message_arguments, message.arguments, message.count);
        array_push(&segment.message_sizes, (uint32_t)message.count);
    }
    array_append(&segment.strings, batch->strings.strings.items, batch->strings.strings.count);
    array_append(&segment.rows, batch->remarks.rows.items, batch->remarks.rows.count);
    remark_segment_encode(&segment, out);
    remark_segment_free(&segment);
}

void remark_batch_free(struct remark_batch *batch)
{
    interner_free(&batch->strings);
    interner_free(&batch->topics);
    interner_free(&batch->arguments);
    interner_free(&batch->messages);
    remark_set_free(&batch->remarks);
    batch->content_size = 0;
}
