// Each array in turn, as a count and then its items. Every number is a ULEB128.
#include "proto/model/remarks/remark_segment.h"

#include "proto/base/cursor.h"
#include "proto/base/number.h"

// The most that a ULEB128 of 32 bits takes.
enum { NUMBER_SIZE = 5, NUMBERS_AT_ONCE = 1024 };

// Whether it takes one byte or two is too random for a branch.
static inline char *put_number(char *at, uint32_t value)
{
    for (; value >= 0x4000; value >>= 7)
        *at++ = (char)(value | 0x80);
    uint32_t more = value >= 0x80;
    at[0] = (char)(value | more << 7);
    at[1] = (char)(value >> 7);
    return at + 1 + more;
}

// Where the next `count` numbers go. Call end_numbers afterwards.
static inline char *begin_numbers(struct buffer *out, size_t count)
{
    return buffer_reserve(out, count * NUMBER_SIZE);
}

static inline void end_numbers(struct buffer *out, const char *end)
{
    out->size = (size_t)(end - out->data);
}

// The file plus one, so that 0 alone says "nowhere".
static inline char *put_place(char *at, struct remark_place place)
{
    at = put_number(at, place.file + 1);
    return place.file == REMARK_NO_FILE ? at : put_number(put_number(at, place.line), place.column);
}

static inline struct remark_place decode_place(struct cursor *c, size_t string_count)
{
    struct remark_place place = {.file = (uint32_t)cursor_below(c, string_count + 1) - 1};
    if (place.file != REMARK_NO_FILE) {
        place.line = cursor_uleb32(c);
        place.column = cursor_uleb32(c);
    }
    return place;
}

static void encode_strings(const struct remark_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->strings.count);
    for (size_t i = 0; i < segment->strings.count; i++)
        buffer_add_sized(out, segment->strings.items[i]);
}

static void decode_strings(struct cursor *c, struct remark_segment *segment)
{
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--)
        array_push(&segment->strings, cursor_sized(c));
}

static void encode_topics(const struct remark_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->topics.count);
    for (size_t i = 0; i < segment->topics.count; i++) {
        const struct remark_topic *topic = &segment->topics.items[i];
        buffer_add_uleb(out, topic->kind);
        buffer_add_uleb(out, topic->side);
        buffer_add_uleb(out, topic->pass);
        buffer_add_uleb(out, topic->name);
    }
}

static void decode_topics(struct cursor *c, struct remark_segment *segment)
{
    for (size_t left = cursor_count(c, 4); left && cursor_ok(c); left--) {
        struct remark_topic topic;
        topic.kind = (uint32_t)cursor_below(c, REMARK_KIND_COUNT);
        topic.side = (uint32_t)cursor_below(c, REMARK_SIDE_COUNT);
        topic.pass = (uint32_t)cursor_below(c, segment->strings.count);
        topic.name = (uint32_t)cursor_below(c, segment->strings.count);
        array_push(&segment->topics, topic);
    }
}

static void encode_arguments(const struct remark_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->arguments.count);
    for (size_t i = 0; i < segment->arguments.count; i++) {
        const struct remark_argument *argument = &segment->arguments.items[i];
        char *at = put_number(begin_numbers(out, 5), argument->key);
        end_numbers(out, put_place(put_number(at, argument->value), argument->place));
    }
}

static void decode_arguments(struct cursor *c, struct remark_segment *segment)
{
    for (size_t left = cursor_count(c, 3); left && cursor_ok(c); left--) {
        struct remark_argument argument;
        argument.key = (uint32_t)cursor_below(c, segment->strings.count);
        argument.value = (uint32_t)cursor_below(c, segment->strings.count);
        argument.place = decode_place(c, segment->strings.count);
        array_push(&segment->arguments, argument);
    }
}

static void encode_numbers(const uint32_t *numbers, size_t count, struct buffer *out)
{
    buffer_add_uleb(out, count);
    for (size_t i = 0; i < count;) {
        char *at = begin_numbers(out, NUMBERS_AT_ONCE);
        for (size_t end = number_min(i + NUMBERS_AT_ONCE, count); i < end; i++)
            at = put_number(at, numbers[i]);
        end_numbers(out, at);
    }
}

static void decode_messages(struct cursor *c, struct remark_segment *segment)
{
    size_t total = cursor_count(c, 1);
    uint32_t *arguments = array_reserve(&segment->message_arguments, total);
    segment->message_arguments.count = total;
    for (size_t i = 0; i < total; i++)
        arguments[i] = (uint32_t)cursor_below(c, segment->arguments.count);
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--) {
        array_push(&segment->message_sizes, (uint32_t)cursor_below(c, total + 1));
        total -= *array_last(&segment->message_sizes);
    }
}

static void encode_sources(const struct remark_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->sources.count);
    for (size_t i = 0; i < segment->sources.count; i++) {
        buffer_add_uleb(out, segment->sources.items[i].file);
        buffer_add_uleb(out, segment->sources.items[i].folder);
    }
}

static void decode_sources(struct cursor *c, struct remark_segment *segment)
{
    for (size_t left = cursor_count(c, 2); left && cursor_ok(c); left--) {
        struct remark_source source;
        source.file = (uint32_t)cursor_below(c, segment->strings.count);
        source.folder = (uint32_t)cursor_below(c, segment->strings.count);
        array_push(&segment->sources, source);
    }
}

static void encode_rows(const struct remark_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->rows.count);
    for (size_t i = 0; i < segment->rows.count; i++) {
        const struct remark *row = &segment->rows.items[i];
        char *at = put_number(begin_numbers(out, 8), row->topic);
        at = put_number(put_number(at, row->function), row->message);
        at = put_number(put_place(at, row->place), row->count);
        end_numbers(out, put_number(at, row->hotness_source));
        if (row->hotness_source != HOTNESS_NONE)
            buffer_add_uleb(out, row->hotness);
    }
}

static void decode_rows(struct cursor *c, struct remark_segment *segment)
{
    size_t left = cursor_count(c, 6);
    array_reserve(&segment->rows, left);
    for (; left && cursor_ok(c); left--) {
        struct remark row;
        row.topic = (uint32_t)cursor_below(c, segment->topics.count);
        row.function = (uint32_t)cursor_below(c, segment->strings.count);
        row.message = (uint32_t)cursor_below(c, segment->message_sizes.count);
        row.place = decode_place(c, segment->strings.count);
        row.count = cursor_uleb32(c);
        row.hotness_source = (enum hotness_source)cursor_below(c, HOTNESS_ESTIMATED + 1);
        row.hotness = row.hotness_source != HOTNESS_NONE ? cursor_uleb(c) : 0;
        array_push(&segment->rows, row);
    }
}

void remark_segment_encode(const struct remark_segment *segment, struct buffer *out)
{
    encode_strings(segment, out);
    encode_topics(segment, out);
    encode_arguments(segment, out);
    encode_numbers(segment->message_arguments.items, segment->message_arguments.count, out);
    encode_numbers(segment->message_sizes.items, segment->message_sizes.count, out);
    encode_sources(segment, out);
    encode_rows(segment, out);
}

bool remark_segment_decode(struct bytes encoded, struct remark_segment *segment, struct error *err)
{
    struct cursor c = cursor_over(encoded, err);
    decode_strings(&c, segment);
    decode_topics(&c, segment);
    decode_arguments(&c, segment);
    decode_messages(&c, segment);
    decode_sources(&c, segment);
    decode_rows(&c, segment);
    return cursor_finish(&c);
}

bool *remark_segment_find_files(const struct remark_segment *segment)
{
    // REMARK_NO_FILE gets the spare last place.
    size_t spare = segment->strings.count;
    bool *is_file = memory_zeroed(spare + 1, sizeof *is_file);
    for (size_t i = 0; i < segment->rows.count; i++)
        is_file[number_min(segment->rows.items[i].place.file, spare)] = true;
    for (size_t i = 0; i < segment->arguments.count; i++)
        is_file[number_min(segment->arguments.items[i].place.file, spare)] = true;
    return is_file;
}

void remark_segment_free(struct remark_segment *segment)
{
    array_free(&segment->strings);
    array_free(&segment->topics);
    array_free(&segment->arguments);
    array_free(&segment->message_arguments);
    array_free(&segment->message_sizes);
    array_free(&segment->sources);
    array_free(&segment->rows);
}
