// yajl pushes a block's tokens into a queue, from which the caller pulls.
#include "proto/base/json_reader.h"

#include "proto/base/number.h"

#include <math.h>
#include <yajl/yajl_parse.h>

// Small enough for a block and its tokens to stay in the processor's cache.
enum { BLOCK_SIZE = 64 << 10 };

static int queue(struct json_reader *json, enum json_type type, const char *text, size_t size)
{
    array_push(&json->tokens, (struct json_token){text, (uint32_t)size, type});
    return true;
}

static int queue_text(struct json_reader *json, enum json_type type, const char *text, size_t size)
{
    // Escaped text, and text that spans two blocks, is in a buffer that yajl reuses.
    if ((uintptr_t)text - (uintptr_t)json->block.data >= json->block.size)
        text = arena_copy(&json->copies, (struct bytes){text, size}).data;
    return queue(json, type, text, size);
}

static int queue_opening(struct json_reader *json, enum json_type type)
{
    size_t place = yajl_get_bytes_consumed(json->parser) - 1;
    if (++json->depth > JSON_DEPTH_LIMIT)
        return fail_at(&json->fault, json->block_offset + place,
                       "JSON is nested deeper than the limit of %d", JSON_DEPTH_LIMIT);
    return queue(json, type, NULL, place);
}

static int on_null(void *json)
{
    return queue(json, JSON_LITERAL, "null", strlen("null"));
}

static int on_boolean(void *json, int value)
{
    const char *text = value ? "true" : "false";
    return queue(json, JSON_LITERAL, text, strlen(text));
}

static int on_number(void *json, const char *text, size_t size)
{
    return queue_text(json, JSON_NUMBER, text, size);
}

static int on_string(void *json, const unsigned char *text, size_t size)
{
    return queue_text(json, JSON_STRING, (const char *)text, size);
}

static int on_object(void *json)
{
    return queue_opening(json, JSON_OBJECT);
}

static int on_array(void *json)
{
    return queue_opening(json, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct json_reader *json = context;
    json->depth--;
    return queue(json, JSON_CLOSE, NULL, 0);
}

void json_reader_open(struct json_reader *json, struct stream *stream, struct error *err)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_string,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    *json = (struct json_reader){.stream = stream, .err = err};
    json->parser = memory_checked(yajl_alloc(&callbacks, NULL, json));
    yajl_config(json->parser, yajl_allow_multiple_values, 1);
    yajl_config(json->parser, yajl_dont_validate_strings, 1); // a path may hold any bytes
}

void json_reader_close(struct json_reader *json)
{
    yajl_free(json->parser);
    buffer_free(&json->block);
    array_free(&json->tokens);
    arena_free(&json->copies);
}

static void record_syntax_error(struct json_reader *json)
{
    unsigned char *message = memory_checked(yajl_get_error(json->parser, 0, NULL, 0));
    error_record(&json->fault, ERROR_AT_OFFSET,
                 json->block_offset + yajl_get_bytes_consumed(json->parser), "bad JSON: %.*s",
                 BYTES_FORMAT(bytes_trim(bytes_of((const char *)message))));
    yajl_free_error(json->parser, message);
}

static void parse_block(struct json_reader *json, size_t size)
{
    json->block_offset += json->block.size;
    json->block.size = 0;
    if (!stream_read(json->stream, size, &json->block, &json->fault)) {
        json->ended = true;
        if (yajl_complete_parse(json->parser) != yajl_status_ok)
            error_record(&json->fault, ERROR_AT_OFFSET, json->block_offset,
                         "the JSON is cut short");
        return;
    }
    struct bytes text = buffer_bytes(&json->block);
    if (!json->block_offset)
        memset(json->block.data, ' ', text.size - bytes_skip_bom(text).size);
    if (yajl_parse(json->parser, (const unsigned char *)text.data, text.size) != yajl_status_ok) {
        json->ended = true;
        record_syntax_error(json);
    }
}

bool json_reader_refill(struct json_reader *json)
{
    json->tokens.count = json->next = 0;
    arena_free(&json->copies);
    // yajl scans an unfinished token again with each block, so the blocks double until it ends.
    for (size_t unfinished = 0; !json->tokens.count && !json->ended;) {
        if (unfinished >= JSON_TOKEN_LIMIT) {
            json->ended = true;
            error_record(&json->fault, ERROR_AT_OFFSET, json->block_offset,
                         "a JSON value is longer than the limit of %d bytes", JSON_TOKEN_LIMIT);
            break;
        }
        parse_block(json, number_max(BLOCK_SIZE, unfinished));
        unfinished += json->block.size;
    }
    if (!json->tokens.count && !error_is_set(json->err))
        *json->err = json->fault;
    return json->tokens.count;
}

void json_read_skip(struct json_reader *json)
{
    size_t depth = 0;
    do {
        enum json_type type = json_read_peek(json);
        if (type == JSON_NOTHING || (type == JSON_CLOSE && !depth))
            return;
        json->next++;
        depth += type == JSON_OBJECT || type == JSON_ARRAY;
        depth -= type == JSON_CLOSE;
    } while (depth);
}

bool json_read_enter(struct json_reader *json, enum json_type type)
{
    if (json_read_peek(json) != type) {
        json_read_skip(json);
        return false;
    }
    json->offset = json->block_offset + json->tokens.items[json->next++].size;
    return true;
}

bool json_number_value(struct bytes text, double *value)
{
    char terminated[64], *end;
    if (!text.size || text.size >= sizeof terminated)
        return false;
    memcpy(terminated, text.data, text.size);
    terminated[text.size] = '\0';
    *value = strtod(terminated, &end);
    return end == terminated + text.size && isfinite(*value);
}

bool json_read_uint(struct json_reader *json, uint64_t *value)
{
    struct bytes text;
    if (!json_read_text(json, JSON_NUMBER, &text))
        return false;
    if (bytes_to_uint(text, value))
        return true;
    double real;
    if (!json_number_value(text, &real) || real < 0 || real >= 0x1p64 || real != floor(real))
        return false;
    *value = (uint64_t)real;
    return true;
}

bool json_read_finish(struct json_reader *json)
{
    if (json_read_peek(json) != JSON_NOTHING)
        return fail_with(json->err, "more follows the end of the JSON document");
    return !error_is_set(json->err);
}
