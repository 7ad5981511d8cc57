// Every message is [version, type, run, attempt, [the type's own fields]].
#include "proto/wire/message.h"

#include "proto/wire/pack.h"

#include <inttypes.h>

#define UINT32_LIMIT ((uint64_t)UINT32_MAX + 1)

static void encode_inputs(const struct message *message, struct buffer *out)
{
    pack_array(out, message->input_count);
    for (size_t i = 0; i < message->input_count; i++) {
        const struct input *input = &message->inputs[i];
        pack_array(out, 6);
        pack_binary(out, bytes_of(input->path));
        pack_uint(out, input->kind);
        pack_uint(out, input->options);
        pack_uint(out, input->parts);
        pack_uint(out, input->part);
        pack_uint(out, input->size);
    }
}

static void decode_inputs(struct unpacker *body, struct arena *arena, struct message *message)
{
    if (!body->left || body->left > TASK_MAX_INPUTS) {
        fail_with(body->err, "a task has %zu inputs", body->left);
        return;
    }
    message->input_count = body->left;
    struct input *inputs = arena_alloc(arena, message->input_count, sizeof *inputs);
    for (size_t i = 0; i < message->input_count; i++) {
        struct unpacker fields = unpack_array(body);
        inputs[i].path = arena_copy(arena, unpack_bytes(&fields)).data;
        inputs[i].kind = (enum input_kind)unpack_below(&fields, INPUT_SNAPSHOT);
        inputs[i].options = (uint32_t)unpack_below(&fields, UINT32_LIMIT);
        inputs[i].parts = (uint32_t)unpack_below(&fields, UINT32_LIMIT);
        inputs[i].part = (uint32_t)unpack_below(&fields, inputs[i].parts);
        inputs[i].size = unpack_uint(&fields);
    }
    message->inputs = inputs;
}

static void encode_done(const struct message *message, struct buffer *out)
{
    const struct telemetry *telemetry = &message->telemetry;
    pack_array(out, 5 + 2 * TASK_PHASE_COUNT);
    pack_binary(out, message->content);
    pack_uint(out, telemetry->bytes);
    pack_uint(out, telemetry->rows);
    pack_uint(out, telemetry->result_bytes);
    pack_uint(out, telemetry->peak_memory);
    for (size_t i = 0; i < TASK_PHASE_COUNT; i++) {
        pack_uint(out, telemetry->phases[i].wall_us);
        pack_uint(out, telemetry->phases[i].cpu_us);
    }
}

static void decode_done(struct unpacker *body, struct message *message)
{
    struct telemetry *telemetry = &message->telemetry;
    message->content = unpack_bytes(body);
    telemetry->bytes = unpack_uint(body);
    telemetry->rows = unpack_uint(body);
    telemetry->result_bytes = unpack_uint(body);
    telemetry->peak_memory = unpack_uint(body);
    for (size_t i = 0; i < TASK_PHASE_COUNT; i++) {
        telemetry->phases[i].wall_us = unpack_uint(body);
        telemetry->phases[i].cpu_us = unpack_uint(body);
    }
}

void message_encode(const struct message *message, struct buffer *out)
{
    pack_array(out, 5);
    pack_uint(out, PROTOCOL_VERSION);
    pack_uint(out, message->type);
    pack_uint(out, message->run);
    pack_uint(out, message->attempt);
    switch (message->type) {
    case MESSAGE_HELLO:
    case MESSAGE_CHUNK:
        pack_array(out, 1);
        pack_binary(out, message->content);
        break;
    case MESSAGE_TASK:
        encode_inputs(message, out);
        break;
    case MESSAGE_PROGRESS:
        pack_array(out, 1);
        pack_uint(out, message->bytes_read);
        break;
    case MESSAGE_DONE:
        encode_done(message, out);
        break;
    default:
        pack_array(out, 0);
    }
}

static void decode_fields(struct unpacker *fields, struct arena *arena, struct message *message)
{
    uint64_t version = unpack_uint(fields);
    if (version != PROTOCOL_VERSION)
        fail_with(fields->err, "the peer speaks protocol version %" PRIu64 ", and we speak %d",
                  version, PROTOCOL_VERSION);
    message->type = (enum message_type)unpack_below(fields, MESSAGE_TYPE_COUNT);
    message->run = unpack_uint(fields);
    message->attempt = unpack_uint(fields);
    struct unpacker body = unpack_array(fields);
    switch (message->type) {
    case MESSAGE_HELLO:
    case MESSAGE_CHUNK:
        message->content = unpack_bytes(&body);
        break;
    case MESSAGE_TASK:
        decode_inputs(&body, arena, message);
        break;
    case MESSAGE_PROGRESS:
        message->bytes_read = unpack_uint(&body);
        break;
    case MESSAGE_DONE:
        decode_done(&body, message);
        break;
    default:
        break;
    }
}

bool message_decode(struct bytes encoded, struct arena *arena, struct message *message,
                    struct error *err)
{
    *message = (struct message){0};
    struct unpacker fields;
    if (unpack_open(&fields, encoded, err))
        decode_fields(&fields, arena, message);
    unpack_close(&fields);
    return !error_is_set(err);
}
