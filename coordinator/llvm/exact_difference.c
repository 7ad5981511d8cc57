// Each old row is translated into the new table's ids, part by part. What has no translation is
// not in the new table.
#include "coordinator/llvm/exact_difference.h"

#include "proto/base/buffer.h"
#include "proto/base/parallel.h"

// Finds a table's topics, arguments, messages or rows by content.
struct finder {
    struct hash_index index;
    struct bytes (*content)(const struct remark_table *table, uint32_t id);
    size_t count;
};

enum part { TOPICS, ARGUMENTS, MESSAGES, ROWS, PART_COUNT };

struct translation {
    const struct remark_table *from, *to;
    struct finder finders[PART_COUNT];
    uint32_t *strings, *ids[ROWS]; // by old id: the new one, or NO_PARTNER
};

// None of these has padding. A row's key is its first four fields.
#define CONTENT(item) ((struct bytes){(const char *)&(item), sizeof(item)})
#define ROW_KEY(row) \
    ((struct bytes){(const char *)&(row), offsetof(struct remark, place) + sizeof(row).place})

static struct bytes topic_content(const struct remark_table *table, uint32_t id)
{
    return CONTENT(table->topics.items[id]);
}

static struct bytes argument_content(const struct remark_table *table, uint32_t id)
{
    return CONTENT(table->arguments.items[id]);
}

static struct bytes message_content(const struct remark_table *table, uint32_t id)
{
    struct remark_message message = table->messages.items[id];
    return (struct bytes){(const char *)message.arguments, message.count * sizeof(uint32_t)};
}

static struct bytes row_content(const struct remark_table *table, uint32_t id)
{
    return ROW_KEY(table->rows.items[id]);
}

static void index_part(void *context, size_t part)
{
    struct translation *translation = context;
    struct finder *finder = &translation->finders[PART_COUNT - 1 - part]; // the largest first
    for (uint32_t id = 0; id < finder->count; id++) {
        uint64_t hash = hash_bytes(finder->content(translation->to, id));
        struct hash_probe probe = hash_index_probe(&finder->index, hash);
        for (uint32_t other; hash_index_next(&finder->index, &probe, &other);)
            continue;
        hash_index_insert(&finder->index, probe, id);
    }
}

static uint32_t find(const struct translation *translation, enum part part, struct bytes content)
{
    const struct finder *finder = &translation->finders[part];
    struct hash_probe probe = hash_index_probe(&finder->index, hash_bytes(content));
    for (uint32_t id; hash_index_next(&finder->index, &probe, &id);)
        if (bytes_equal(finder->content(translation->to, id), content))
            return id;
    return NO_PARTNER;
}

// False if the new table does not know the file.
static bool translate_place(const struct translation *translation, struct remark_place *place)
{
    if (place->file == REMARK_NO_FILE)
        return true;
    place->file = translation->strings[place->file];
    return place->file != NO_PARTNER;
}

static void translate_parts(struct translation *translation)
{
    const struct remark_table *from = translation->from;
    uint32_t *strings = translation->strings =
        memory_alloc(interner_count(&from->strings), sizeof *strings);
    for (uint32_t id = 0; id < interner_count(&from->strings); id++)
        if (!interner_find(&translation->to->strings, remark_string(from, id), &strings[id]))
            strings[id] = NO_PARTNER;

    uint32_t **ids = translation->ids;
    ids[TOPICS] = memory_alloc(from->topics.count, sizeof(uint32_t));
    for (size_t id = 0; id < from->topics.count; id++) {
        struct remark_topic topic = from->topics.items[id];
        topic.pass = strings[topic.pass];
        topic.name = strings[topic.name];
        ids[TOPICS][id] = find(translation, TOPICS, CONTENT(topic));
    }
    ids[ARGUMENTS] = memory_alloc(from->arguments.count, sizeof(uint32_t));
    for (size_t id = 0; id < from->arguments.count; id++) {
        struct remark_argument argument = from->arguments.items[id];
        argument.key = strings[argument.key];
        argument.value = strings[argument.value];
        ids[ARGUMENTS][id] = translate_place(translation, &argument.place)
                                 ? find(translation, ARGUMENTS, CONTENT(argument))
                                 : NO_PARTNER;
    }
    ids[MESSAGES] = memory_alloc(from->messages.count, sizeof(uint32_t));
    struct buffer content = {0};
    for (size_t id = 0; id < from->messages.count; id++, content.size = 0) {
        struct remark_message message = from->messages.items[id];
        for (size_t i = 0; i < message.count; i++)
            buffer_add(&content, CONTENT(ids[ARGUMENTS][message.arguments[i]]));
        ids[MESSAGES][id] = find(translation, MESSAGES, buffer_bytes(&content));
    }
    buffer_free(&content);
}

static uint32_t translate_row(const struct translation *translation, struct remark row)
{
    row.topic = translation->ids[TOPICS][row.topic];
    row.function = translation->strings[row.function];
    row.message = translation->ids[MESSAGES][row.message];
    return translate_place(translation, &row.place) ? find(translation, ROWS, ROW_KEY(row))
                                                    : NO_PARTNER;
}

void exact_difference(const struct remark_table *const tables[SIDE_COUNT], unsigned threads,
                      bool *only[SIDE_COUNT])
{
    const struct remark_table *to = tables[NEW];
    struct translation translation = {
        tables[OLD], to,
        .finders = {
            [TOPICS] = {.content = topic_content, .count = to->topics.count},
            [ARGUMENTS] = {.content = argument_content, .count = to->arguments.count},
            [MESSAGES] = {.content = message_content, .count = to->messages.count},
            [ROWS] = {.content = row_content, .count = to->rows.count},
        }};
    parallel_for(PART_COUNT, threads, index_part, &translation);
    translate_parts(&translation);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        only[side] = memory_alloc(tables[side]->rows.count, sizeof(bool));
        for (size_t i = 0; i < tables[side]->rows.count; i++)
            only[side][i] = remark_is_located(&tables[side]->rows.items[i]);
    }
    for (size_t i = 0; i < tables[OLD]->rows.count; i++) {
        uint32_t same = translate_row(&translation, tables[OLD]->rows.items[i]);
        if (same != NO_PARTNER)
            only[OLD][i] = only[NEW][same] = false;
    }
    for (enum part part = TOPICS; part < PART_COUNT; part++)
        hash_index_free(&translation.finders[part].index);
    for (enum part part = TOPICS; part < ROWS; part++)
        free(translation.ids[part]);
    free(translation.strings);
}

uint64_t exact_difference_hottest(const struct remark_table *table)
{
    uint64_t hottest = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        if (remark_is_located(&table->rows.items[i]))
            hottest = number_max(hottest, table->rows.items[i].hotness);
    return hottest;
}
