// Reads JSON of any size from a stream, a value at a time, keeping repeated keys.
//
//     if (json_read_enter(&json, JSON_OBJECT))
//         for (struct bytes key; json_read_key(&json, &key);)
//             if (bytes_equal(key, BYTES("file")) ...) json_read_text(&json, JSON_STRING, &text);
//             else json_read_skip(&json);
//     bool ok = json_read_finish(&json);
//
// Each key or item must be followed by one call that takes its value. Text is valid until the next
// call. All that precedes a fault is delivered; then `err` is set and every call returns false.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/base/stream.h"

enum { JSON_DEPTH_LIMIT = 256, JSON_TOKEN_LIMIT = 16 << 20 };

enum json_type {
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_LITERAL, // true, false or null
    JSON_CLOSE,   // the end of an object or array
    JSON_NOTHING, // the end of the input, or a fault
};

struct json_token {
    const char *text;
    uint32_t size; // of the text; for a bracket, its place in the block
    enum json_type type;
};

struct json_reader {
    uint64_t offset; // of the last object or array entered, in the unpacked text

    struct stream *stream;
    struct error *err;
    struct yajl_handle_t *parser;
    struct buffer block;
    uint64_t block_offset;
    ARRAY(struct json_token) tokens; // of the block
    size_t next;
    struct arena copies; // text that does not stand in the block as it is
    struct error fault;  // held back until the tokens before it are taken
    unsigned depth;
    bool ended;
};

// The reader must not move while it is open. A byte-order mark is skipped.
void json_reader_open(struct json_reader *json, struct stream *stream, struct error *err);
void json_reader_close(struct json_reader *json);

// For json_read_peek alone.
bool json_reader_refill(struct json_reader *json);

// The type of what comes next.
static inline enum json_type json_read_peek(struct json_reader *json)
{
    if (json->next == json->tokens.count && !json_reader_refill(json))
        return JSON_NOTHING;
    return json->tokens.items[json->next].type;
}

// Whether the open array has another item; if not, it is closed. Outside any array, whether another
// document follows.
static inline bool json_read_item(struct json_reader *json)
{
    enum json_type type = json_read_peek(json);
    json->next += type == JSON_CLOSE;
    return type < JSON_CLOSE;
}

void json_read_skip(struct json_reader *json);

// Whether the value just taken is the last before the input was cut short, and so may be a part of
// a longer number.
static inline bool json_read_is_cut(const struct json_reader *json)
{
    return json->next == json->tokens.count && error_is_set(&json->fault);
}

// Takes a string, number or literal as text. A value of any other type is skipped, giving false.
static inline bool json_read_text(struct json_reader *json, enum json_type type, struct bytes *text)
{
    if (json_read_peek(json) != type) {
        json_read_skip(json);
        return false;
    }
    const struct json_token *token = &json->tokens.items[json->next++];
    *text = (struct bytes){token->text, token->size};
    return true;
}

// The open object's next key; if there is none, the object is closed.
static inline bool json_read_key(struct json_reader *json, struct bytes *key)
{
    return json_read_item(json) && json_read_text(json, JSON_STRING, key);
}

// Opens an object or array. A value of any other type is skipped, giving false.
bool json_read_enter(struct json_reader *json, enum json_type type);

// Takes a whole number that is not negative, however it is spelled. Anything else gives false.
bool json_read_uint(struct json_reader *json, uint64_t *value);

// True if nothing failed and no other document follows.
bool json_read_finish(struct json_reader *json);

// The value of a number's text; false if it is not one, or not finite.
bool json_number_value(struct bytes text, double *value);
