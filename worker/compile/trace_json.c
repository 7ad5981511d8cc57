#include "worker/compile/trace_json.h"

void trace_json_open(struct trace_json *trace, struct stream *stream, struct error *err)
{
    *trace = (struct trace_json){0};
    json_reader_open(&trace->json, stream, err);
    trace->in_object = json_read_enter(&trace->json, JSON_OBJECT);
}

void trace_json_close(struct trace_json *trace)
{
    json_reader_close(&trace->json);
    buffer_free(&trace->name);
    buffer_free(&trace->detail);
}

static void read_string(struct json_reader *json, struct buffer *copy, struct bytes *text)
{
    struct bytes token;
    copy->size = 0;
    if (json_read_text(json, JSON_STRING, &token))
        buffer_add(copy, token);
    *text = buffer_bytes(copy);
}

static void read_args(struct trace_json *trace, struct trace_event *event)
{
    struct json_reader *json = &trace->json;
    if (!json_read_enter(json, JSON_OBJECT))
        return;
    for (struct bytes key; json_read_key(json, &key);)
        if (bytes_equal(key, BYTES("detail")))
            read_string(json, &trace->detail, &event->detail);
        else if (bytes_equal(key, BYTES("count")))
            json_read_uint(json, &event->count);
        else
            json_read_skip(json);
}

static void read_event(struct trace_json *trace, struct trace_event *event)
{
    struct json_reader *json = &trace->json;
    *event = (struct trace_event){.name = BYTES(""), .detail = BYTES("")};
    if (!json_read_enter(json, JSON_OBJECT))
        return;
    for (struct bytes key, text; json_read_key(json, &key);)
        if (bytes_equal(key, BYTES("tid")))
            json_read_uint(json, &event->thread);
        else if (bytes_equal(key, BYTES("ts")))
            event->has_start = json_read_uint(json, &event->start);
        else if (bytes_equal(key, BYTES("dur")))
            event->has_duration = json_read_uint(json, &event->duration);
        else if (bytes_equal(key, BYTES("name")))
            read_string(json, &trace->name, &event->name);
        else if (bytes_equal(key, BYTES("args")))
            read_args(trace, event);
        else if (!bytes_equal(key, BYTES("ph")))
            json_read_skip(json);
        else if (json_read_text(json, JSON_STRING, &text) && text.size == 1)
            event->phase = *text.data;
}

bool trace_json_next(struct trace_json *trace, struct trace_event *event)
{
    struct json_reader *json = &trace->json;
    for (struct bytes key; trace->in_object;) {
        if (trace->in_events && json_read_item(json)) {
            read_event(trace, event);
            return !error_is_set(json->err);
        }
        trace->in_events = false;
        if (!(trace->in_object = json_read_key(json, &key)))
            break;
        if (bytes_equal(key, BYTES("traceEvents"))) {
            trace->marks.has_events |= trace->in_events = json_read_enter(json, JSON_ARRAY);
        } else {
            trace->marks.has_beginning |= bytes_equal(key, BYTES("beginningOfTime"));
            json_read_skip(json);
        }
    }
    json_read_finish(json);
    return false;
}
