// Every message is [version, type, run, attempt, [the type's own fields]].
#include "proto/wire/message.h"

#include "proto/base/array.h"
#include "proto/wire/pack.h"

#include <inttypes.h>

#define UINT32_LIMIT ((uint64_t)UINT32_MAX + 1)

enum { MAX_FIELDS = 14, TEXT_MAX_SIZE = 64 * 1024 };

enum field_type { FIELD_NONE, FIELD_NUMBER, FIELD_TEXT, FIELD_BYTES, FIELD_INPUTS };

struct field {
    enum field_type type;
    size_t offset;
};

#define NUMBER(member) {FIELD_NUMBER, offsetof(struct message, member)}
#define TEXT(member) {FIELD_TEXT, offsetof(struct message, member)}
#define CONTENT {FIELD_BYTES, offsetof(struct message, content)}
#define PHASE(id) NUMBER(telemetry.phases[id].wall_us), NUMBER(telemetry.phases[id].cpu_us)

static const struct field layouts[MESSAGE_TYPE_COUNT][MAX_FIELDS] = {
    [MESSAGE_HELLO] = {TEXT(version), TEXT(name), TEXT(offer)},
    [MESSAGE_REFUSAL] = {TEXT(text)},
    [MESSAGE_WELCOME] = {NUMBER(lease_ms), TEXT(path), TEXT(cache), NUMBER(cache_size)},
    [MESSAGE_HEARTBEAT] = {NUMBER(bytes_read), NUMBER(steps)},
    [MESSAGE_LIST] = {CONTENT},
    [MESSAGE_TASK] = {NUMBER(offered), {FIELD_INPUTS, 0}, CONTENT},
    [MESSAGE_FETCH] = {TEXT(path), NUMBER(offset), NUMBER(size)},
    [MESSAGE_DATA] = {TEXT(text), NUMBER(size), NUMBER(modified), CONTENT},
    [MESSAGE_CHUNK] = {CONTENT},
    [MESSAGE_DONE] = {CONTENT, NUMBER(telemetry.bytes), NUMBER(telemetry.rows),
                      NUMBER(telemetry.result_bytes), NUMBER(telemetry.peak_memory),
                      NUMBER(telemetry.fetched_bytes), NUMBER(telemetry.cache_hits),
                      NUMBER(telemetry.cache_misses), PHASE(TASK_PHASE_WAIT),
                      PHASE(TASK_PHASE_READ), PHASE(TASK_PHASE_SEND)},
    [MESSAGE_WARNING] = {TEXT(text)},
    [MESSAGE_CHECK] = {TEXT(path), NUMBER(offset), NUMBER(size), NUMBER(stamp)},
    [MESSAGE_DIGEST] = {NUMBER(stamp), NUMBER(digest)},
    [MESSAGE_SPILL] = {TEXT(path), NUMBER(tables)},
    [MESSAGE_REDUCE] = {TEXT(text), CONTENT},
    [MESSAGE_STORE] = {CONTENT},
};

static size_t field_count(enum message_type type)
{
    size_t count = 0;
    while (count < MAX_FIELDS && layouts[type][count].type != FIELD_NONE)
        count++;
    return count;
}

static struct bytes decode_text(struct unpacker *fields, struct arena *arena)
{
    struct bytes text = unpack_bytes(fields);
    if (text.size > TEXT_MAX_SIZE || (text.size && memchr(text.data, '\0', text.size)))
        fail_with(fields->err, "a text is too long or holds a NUL");
    return arena_copy(arena, text);
}

static void encode_inputs(const struct message *message, struct buffer *out)
{
    pack_array(out, message->input_count);
    for (size_t i = 0; i < message->input_count; i++) {
        const struct input *input = &message->inputs[i];
        // Left out where it is the same as the input's before.
        struct bytes before = i ? input[-1].surroundings : BYTES("");
        bool new_surroundings = !bytes_equal(input->surroundings, before);
        pack_array(out, 7 + new_surroundings);
        pack_binary(out, bytes_of(input->path));
        pack_uint(out, input->kind);
        pack_uint(out, input->options);
        pack_uint(out, input->parts);
        pack_uint(out, input->part);
        pack_uint(out, input->size);
        pack_uint(out, input->modified);
        if (new_surroundings)
            pack_binary(out, input->surroundings);
    }
}

static void decode_inputs(struct unpacker list, struct arena *arena, struct message *message)
{
    if (!list.left || list.left > TASK_MAX_INPUTS) {
        fail_with(list.err, "a task has %zu inputs", list.left);
        return;
    }
    message->input_count = list.left;
    struct input *inputs = arena_alloc(arena, message->input_count, sizeof *inputs);
    for (size_t i = 0; i < message->input_count; i++) {
        struct unpacker fields = unpack_array(&list);
        inputs[i].path = decode_text(&fields, arena).data;
        inputs[i].kind = (enum input_kind)unpack_below(&fields, INPUT_SNAPSHOT);
        inputs[i].options = (uint32_t)unpack_below(&fields, UINT32_LIMIT);
        inputs[i].parts = (uint32_t)unpack_below(&fields, UINT32_LIMIT);
        inputs[i].part = (uint32_t)unpack_below(&fields, inputs[i].parts);
        inputs[i].size = unpack_uint(&fields);
        inputs[i].modified = unpack_uint(&fields);
        if (fields.left)
            inputs[i].surroundings = unpack_bytes(&fields);
        else if (i)
            inputs[i].surroundings = inputs[i - 1].surroundings;
    }
    message->inputs = inputs;
}

void message_encode(const struct message *message, struct buffer *out)
{
    size_t count = field_count(message->type);
    pack_array(out, 5);
    pack_uint(out, PROTOCOL_VERSION);
    pack_uint(out, message->type);
    pack_uint(out, message->run);
    pack_uint(out, message->attempt);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        struct field field = layouts[message->type][i];
        const void *value = (const char *)message + field.offset;
        if (field.type == FIELD_NUMBER)
            pack_uint(out, *(const uint64_t *)value);
        else if (field.type == FIELD_INPUTS)
            encode_inputs(message, out);
        else
            pack_binary(out, *(const struct bytes *)value);
    }
}

static void decode_fields(struct unpacker *head, struct arena *arena, struct message *message)
{
    uint64_t version = unpack_uint(head);
    if (version != PROTOCOL_VERSION)
        fail_with(head->err,
                  "a message has protocol version %" PRIu64 ", but its receiver speaks version %d",
                  version, PROTOCOL_VERSION);
    message->type = (enum message_type)unpack_below(head, MESSAGE_TYPE_COUNT);
    message->run = unpack_uint(head);
    message->attempt = unpack_uint(head);
    struct unpacker body = unpack_array(head);
    for (size_t i = 0, count = field_count(message->type); i < count; i++) {
        struct field field = layouts[message->type][i];
        void *value = (char *)message + field.offset;
        if (field.type == FIELD_NUMBER)
            *(uint64_t *)value = unpack_uint(&body);
        else if (field.type == FIELD_INPUTS)
            decode_inputs(unpack_array(&body), arena, message);
        else if (field.type == FIELD_TEXT)
            *(struct bytes *)value = decode_text(&body, arena);
        else
            *(struct bytes *)value = unpack_bytes(&body);
    }
    if (head->left || body.left)
        fail_with(head->err, "a message has too many fields");
}

bool message_decode(struct bytes encoded, struct arena *arena, struct message *message,
                    struct error *err)
{
    *message = (struct message){0};
    struct unpacker head;
    if (unpack_open(&head, encoded, err))
        decode_fields(&head, arena, message);
    unpack_close(&head);
    return !error_is_set(err);
}
