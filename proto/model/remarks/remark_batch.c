#include "proto/model/remarks/remark_batch.h"

// What an interner or a set spends on an entry besides its content.
enum { ENTRY_OVERHEAD = 32 };

uint32_t remark_batch_string(struct remark_batch *batch, struct bytes text)
{
    uint32_t count = interner_count(&batch->strings), id = interner_add(&batch->strings, text);
    if (id == count)
        batch->content_size += text.size + ENTRY_OVERHEAD;
    return id;
}

uint32_t remark_batch_topic(struct remark_batch *batch, struct remark_topic topic)
{
    uint64_t hash = hash_mix(topic.kind, (uint64_t)topic.pass << 32 | topic.name);
    struct hash_probe probe = hash_index_probe(&batch->topic_index, hash);
    uint32_t id;
    while (hash_index_next(&batch->topic_index, &probe, &id))
        if (memcmp(&batch->topics.items[id], &topic, sizeof topic) == 0)
            return id;
    id = (uint32_t)batch->topics.count;
    hash_index_insert(&batch->topic_index, probe, id);
    array_push(&batch->topics, topic);
    batch->content_size += sizeof topic + ENTRY_OVERHEAD;
    return id;
}

uint32_t remark_batch_borrow_string(struct remark_batch *batch, struct bytes text)
{
    array_push(&batch->strings.strings, text);
    batch->content_size += text.size + ENTRY_OVERHEAD;
    return interner_count(&batch->strings) - 1;
}

uint32_t remark_batch_append_argument(struct remark_batch *batch, struct remark_argument argument)
{
    array_push(&batch->arguments, argument);
    batch->content_size += sizeof argument + ENTRY_OVERHEAD;
    return (uint32_t)batch->arguments.count - 1;
}

uint32_t remark_batch_argument(struct remark_batch *batch, struct remark_argument argument)
{
    uint64_t hash = hash_mix(argument.place.line, (uint64_t)argument.key << 32 | argument.value);
    hash = hash_mix(hash, (uint64_t)argument.place.file << 32 | argument.place.column);
    struct hash_probe probe = hash_index_probe(&batch->argument_index, hash);
    uint32_t id;
    while (hash_index_next(&batch->argument_index, &probe, &id))
        if (memcmp(&batch->arguments.items[id], &argument, sizeof argument) == 0)
            return id;
    id = remark_batch_append_argument(batch, argument);
    hash_index_insert(&batch->argument_index, probe, id);
    return id;
}

static struct bytes message_at(const struct remark_batch *batch, uint32_t id)
{
    return remark_message_bytes(
        (struct remark_message){batch->message_arguments.items + batch->message_starts.items[id],
                                batch->message_sizes.items[id]});
}

uint32_t remark_batch_append_message(struct remark_batch *batch, struct remark_message message)
{
    array_push(&batch->message_starts, (uint32_t)batch->message_arguments.count);
    array_push(&batch->message_sizes, (uint32_t)message.count);
    array_append(&batch->message_arguments, message.arguments, message.count);
    batch->content_size += remark_message_bytes(message).size + ENTRY_OVERHEAD;
    return (uint32_t)batch->message_sizes.count - 1;
}

uint32_t remark_batch_message(struct remark_batch *batch, struct remark_message message)
{
    struct bytes content = remark_message_bytes(message);
    struct hash_probe probe = hash_index_probe(&batch->message_index, hash_bytes(content));
    uint32_t id;
    while (hash_index_next(&batch->message_index, &probe, &id))
        if (bytes_equal(message_at(batch, id), content))
            return id;
    id = remark_batch_append_message(batch, message);
    hash_index_insert(&batch->message_index, probe, id);
    return id;
}

void remark_batch_add(struct remark_batch *batch, const struct remark *remark)
{
    size_t count = batch->remarks.rows.count;
    remark_set_add(&batch->remarks, remark, remark_hash(remark));
    batch->content_size += (batch->remarks.rows.count - count) * (sizeof *remark + ENTRY_OVERHEAD);
}

void remark_batch_append(struct remark_batch *batch, const struct remark *remark)
{
    array_push(&batch->remarks.rows, *remark);
    batch->content_size += sizeof *remark + ENTRY_OVERHEAD;
}

#define BORROWED(array) {(array).items, (array).count, 0}

struct remark_segment remark_batch_segment(const struct remark_batch *batch)
{
    return (struct remark_segment){.strings = BORROWED(batch->strings.strings),
                                   .topics = BORROWED(batch->topics),
                                   .arguments = BORROWED(batch->arguments),
                                   .message_arguments = BORROWED(batch->message_arguments),
                                   .message_sizes = BORROWED(batch->message_sizes),
                                   .rows = BORROWED(batch->remarks.rows)};
}

void remark_batch_free(struct remark_batch *batch)
{
    interner_free(&batch->strings);
    array_free(&batch->topics);
    hash_index_free(&batch->topic_index);
    array_free(&batch->arguments);
    array_free(&batch->message_arguments);
    array_free(&batch->message_starts);
    array_free(&batch->message_sizes);
    hash_index_free(&batch->argument_index);
    hash_index_free(&batch->message_index);
    remark_set_free(&batch->remarks);
    batch->content_size = 0;
}
