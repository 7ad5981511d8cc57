#include "proto/model/remarks/remark_digest.h"

#include "proto/base/word.h"

// A fingerprint, as the bytes that the next hash takes in.
struct print {
    char low[8], high[8];
};

struct place_print {
    struct print file;
    char line_and_column[8];
};

// By id.
struct prints {
    struct print *strings, *topics, *arguments, *messages;
};

static inline struct print print_of(const void *content, size_t size)
{
    struct fingerprint hash = hash_fingerprint((struct bytes){content, size});
    struct print print;
    word_store(print.low, hash.low);
    word_store(print.high, hash.high);
    return print;
}

static inline struct place_print print_place(const struct prints *prints, struct remark_place place)
{
    struct place_print print = {0};
    if (place.file != REMARK_NO_FILE)
        print.file = prints->strings[place.file];
    word_store(print.line_and_column, (uint64_t)place.line << 32 | place.column);
    return print;
}

static void print_strings_and_topics(const struct remark_segment *segment, struct prints *prints)
{
    prints->strings = memory_alloc(segment->strings.count, sizeof *prints->strings);
    for (size_t i = 0; i < segment->strings.count; i++)
        prints->strings[i] =
            print_of(segment->strings.items[i].data, segment->strings.items[i].size);
    prints->topics = memory_alloc(segment->topics.count, sizeof *prints->topics);
    for (size_t i = 0; i < segment->topics.count; i++) {
        const struct remark_topic *topic = &segment->topics.items[i];
        struct {
            struct print pass, name;
            uint8_t kind, side;
        } key = {prints->strings[topic->pass], prints->strings[topic->name], (uint8_t)topic->kind,
                 (uint8_t)topic->side};
        prints->topics[i] = print_of(&key, sizeof key);
    }
}

static void print_arguments(const struct remark_segment *segment, struct prints *prints)
{
    prints->arguments = memory_alloc(segment->arguments.count, sizeof *prints->arguments);
    for (size_t i = 0; i < segment->arguments.count; i++) {
        const struct remark_argument *argument = &segment->arguments.items[i];
        struct {
            struct print key, value;
            struct place_print place;
        } key = {prints->strings[argument->key], prints->strings[argument->value],
                 print_place(prints, argument->place)};
        prints->arguments[i] = print_of(&key, sizeof key);
    }
}

static void print_messages(const struct remark_segment *segment, struct prints *prints)
{
    prints->messages = memory_alloc(segment->message_sizes.count, sizeof *prints->messages);
    ARRAY(struct print) key = {0};
    const uint32_t *arguments = segment->message_arguments.items;
    for (size_t i = 0; i < segment->message_sizes.count; i++) {
        size_t count = segment->message_sizes.items[i];
        array_reserve(&key, count);
        for (size_t at = 0; at < count; at++)
            key.items[at] = prints->arguments[*arguments++];
        prints->messages[i] = print_of(key.items, count * sizeof *key.items);
    }
    array_free(&key);
}

// Returns each topic's number plus one, or 0 if no row with a place has it. The caller frees it.
static uint32_t *encode_topics(const struct remark_segment *segment, struct buffer *out)
{
    uint32_t *numbers = memory_zeroed(segment->topics.count, sizeof *numbers), count = 0;
    struct buffer names = {0};
    for (size_t i = 0; i < segment->rows.count; i++) {
        const struct remark *row = &segment->rows.items[i];
        if (numbers[row->topic] || !remark_is_located(row))
            continue;
        numbers[row->topic] = ++count;
        buffer_add_sized(&names, segment->strings.items[segment->topics.items[row->topic].pass]);
        buffer_add_sized(&names, segment->strings.items[segment->topics.items[row->topic].name]);
    }
    buffer_add_uleb(out, count);
    buffer_add(out, buffer_bytes(&names));
    buffer_free(&names);
    return numbers;
}

void remark_digests_encode(const struct remark_segment *segment, struct buffer *out)
{
    struct prints prints;
    print_strings_and_topics(segment, &prints);
    print_arguments(segment, &prints);
    print_messages(segment, &prints);
    uint32_t *numbers = encode_topics(segment, out);
    for (size_t i = 0; i < segment->rows.count; i++) {
        const struct remark *row = &segment->rows.items[i];
        if (!remark_is_located(row))
            continue;
        struct {
            struct print topic, function, message;
            struct place_print place;
        } key = {prints.topics[row->topic], prints.strings[row->function],
                 prints.messages[row->message], print_place(&prints, row->place)};
        struct print digest = print_of(&key, sizeof key);
        buffer_add_uleb(out, numbers[row->topic] - 1);
        buffer_add(out, (struct bytes){(const char *)&digest, REMARK_DIGEST_SIZE});
    }
    free(numbers);
    free(prints.strings);
    free(prints.topics);
    free(prints.arguments);
    free(prints.messages);
}
