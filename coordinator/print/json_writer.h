// JSON output. Any bytes may be given as text: what is not UTF-8 becomes U+FFFD.
// `key` names a member of the open object; pass NULL in an array and at the top.
#pragma once

#include "proto/base/buffer.h"

enum json_style {
    JSON_INDENTED,
    JSON_LINES, // each top-level value on one line
};

// Takes the text so far whenever an object ends and there is much of it.
struct json_drain {
    void (*take)(void *context, struct bytes text); // or NULL
    void *context;
};

struct json_writer {
    struct yajl_gen_t *generator;
    struct buffer *out;
    struct json_drain drain; // may be set once it is open
    struct buffer scratch;
    enum json_style style;
    unsigned depth; // at most 127
};

// Appends to `out`, which the caller may empty between calls.
void json_open(struct json_writer *json, struct buffer *out, enum json_style style);
void json_close(struct json_writer *json);

// For a key that is not a C string; then pass NULL as the value's key.
void json_key(struct json_writer *json, struct bytes key);

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);

void json_bytes(struct json_writer *json, const char *key, struct bytes text);
void json_text(struct json_writer *json, const char *key, const char *text);
void json_uint(struct json_writer *json, const char *key, uint64_t value);
void json_bool(struct json_writer *json, const char *key, bool value);
void json_null(struct json_writer *json, const char *key);

// Any other number, which the format must spell as JSON does.
void json_number(struct json_writer *json, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
