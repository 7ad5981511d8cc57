#include "coordinator/print/json_writer.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

#define DRAINED_SIZE MIB

static void append(void *out, const char *text, size_t size)
{
    buffer_add(out, (struct bytes){text, size});
}

void json_open(struct json_writer *json, struct buffer *out, enum json_style style)
{
    *json = (struct json_writer){
        .generator = memory_checked(yajl_gen_alloc(NULL)), .out = out, .style = style};
    yajl_gen_config(json->generator, yajl_gen_print_callback, append, out);
    yajl_gen_config(json->generator, yajl_gen_beautify, style == JSON_INDENTED);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
}

void json_close(struct json_writer *json)
{
    yajl_gen_free(json->generator);
    buffer_free(&json->scratch);
}

void json_key(struct json_writer *json, struct bytes key)
{
    key = utf8_repaired(key, &json->scratch);
    yajl_gen_string(json->generator, (const unsigned char *)(key.size ? key.data : ""), key.size);
}

static void begin_value(struct json_writer *json, const char *key)
{
    if (key)
        json_key(json, bytes_of(key));
}

static void end_value(struct json_writer *json)
{
    if (!json->depth)
        yajl_gen_reset(json->generator, json->style == JSON_LINES ? "\n" : NULL);
}

void json_begin_object(struct json_writer *json, const char *key)
{
    begin_value(json, key);
    yajl_gen_map_open(json->generator);
    json->depth++;
}

void json_end_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
    json->depth--;
    end_value(json);
    if (!json->drain.take || json->out->size < DRAINED_SIZE)
        return;
    json->drain.take(json->drain.context, buffer_bytes(json->out));
    json->out->size = 0;
}

void json_begin_array(struct json_writer *json, const char *key)
{
    begin_value(json, key);
    yajl_gen_array_open(json->generator);
    json->depth++;
}

void json_end_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
    json->depth--;
    end_value(json);
}

void json_bytes(struct json_writer *json, const char *key, struct bytes text)
{
    begin_value(json, key);
    json_key(json, text);
    end_value(json);
}

void json_text(struct json_writer *json, const char *key, const char *text)
{
    json_bytes(json, key, bytes_of(text));
}

void json_uint(struct json_writer *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    json->scratch.size = 0;
    buffer_add_decimal(&json->scratch, value);
    yajl_gen_number(json->generator, json->scratch.data, json->scratch.size);
    end_value(json);
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    yajl_gen_bool(json->generator, value);
    end_value(json);
}

void json_null(struct json_writer *json, const char *key)
{
    begin_value(json, key);
    yajl_gen_null(json->generator);
    end_value(json);
}

void json_number(struct json_writer *json, const char *key, const char *format, ...)
{
    char digits[400]; // the largest double has 309
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(digits, sizeof digits, format, arguments);
    va_end(arguments);
    begin_value(json, key);
    yajl_gen_number(json->generator, digits, strlen(digits));
    end_value(json);
}
