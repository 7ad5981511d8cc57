#include "worker/compile/trace_event.h"

#include "proto/base/number.h"

enum { BEGUN_DEPTH_LIMIT = 1024, BEGUN_SIZE_LIMIT = JSON_TOKEN_LIMIT };

void trace_events_open(struct trace_events *events, struct stream *stream, struct error *err)
{
    *events = (struct trace_events){0};
    json_reader_open(&events->json, stream, err);
    events->in_object = json_read_enter(&events->json, JSON_OBJECT);
}

void trace_events_close(struct trace_events *events)
{
    json_reader_close(&events->json);
    buffer_free(&events->name);
    buffer_free(&events->detail);
    buffer_free(&events->begun_details);
    array_free(&events->begun);
}

static void read_string(struct json_reader *json, struct buffer *out)
{
    struct bytes text;
    out->size = 0;
    if (json_read_text(json, JSON_STRING, &text))
        buffer_add(out, text);
}

static void read_args(struct trace_events *events, struct trace_event *event)
{
    struct json_reader *json = &events->json;
    if (!json_read_enter(json, JSON_OBJECT))
        return;
    for (struct bytes key; json_read_key(json, &key);)
        if (bytes_equal(key, BYTES("detail")))
            read_string(json, &events->detail);
        else if (bytes_equal(key, BYTES("count")))
            json_read_uint(json, &event->count);
        else
            json_read_skip(json);
}

// Returns the event's "ph", or 0 if it lacks what that kind of event needs.
static char read_event(struct trace_events *events, struct trace_event *event)
{
    struct json_reader *json = &events->json;
    bool has_start = false, has_duration = false;
    char phase = 0;
    *event = (struct trace_event){0};
    events->name.size = events->detail.size = 0;
    for (struct bytes key, text; json_read_key(json, &key);) {
        if (bytes_equal(key, BYTES("tid")))
            json_read_uint(json, &event->thread);
        else if (bytes_equal(key, BYTES("ts")))
            has_start = json_read_uint(json, &event->start);
        else if (bytes_equal(key, BYTES("dur")))
            has_duration = json_read_uint(json, &event->duration);
        else if (bytes_equal(key, BYTES("name")))
            read_string(json, &events->name);
        else if (bytes_equal(key, BYTES("args")))
            read_args(events, event);
        else if (!bytes_equal(key, BYTES("ph")))
            json_read_skip(json);
        else if (json_read_text(json, JSON_STRING, &text) && text.size == 1)
            phase = *text.data;
    }
    if (!has_start || (phase == 'X' && !has_duration)) {
        if (!events->malformed && (phase == 'X' || phase == 'b' || phase == 'e'))
            events->malformed = events->count;
        return 0;
    }
    return phase;
}

static bool begin_span(struct trace_events *events, uint64_t start)
{
    if (events->begun.count == BEGUN_DEPTH_LIMIT || events->begun_details.size > BEGUN_SIZE_LIMIT)
        return fail_at(events->json.err, events->json.offset,
                       "more than the limit of %d spans, or %d bytes of them, have begun and not "
                       "ended",
                       BEGUN_DEPTH_LIMIT, BEGUN_SIZE_LIMIT);
    array_push(&events->begun, (struct begun_span){start, events->begun_details.size});
    buffer_add(&events->begun_details, buffer_bytes(&events->detail));
    return true;
}

static void end_span(struct trace_events *events, struct trace_event *event)
{
    struct begun_span begun = events->begun.items[--events->begun.count];
    event->duration = event->start - number_min(event->start, begun.start);
    event->start = begun.start;
    event->detail = bytes_after(buffer_bytes(&events->begun_details), begun.detail);
    events->begun_details.size = begun.detail;
}

// Moves to the next item of "traceEvents", wherever that stands among the keys.
static bool next_item(struct trace_events *events)
{
    struct json_reader *json = &events->json;
    for (struct bytes key; events->in_object;) {
        if (events->in_events && json_read_item(json))
            return true;
        events->in_events = false;
        if (!(events->in_object = json_read_key(json, &key)))
            break;
        if (bytes_equal(key, BYTES("traceEvents"))) {
            events->has_events |= events->in_events = json_read_enter(json, JSON_ARRAY);
        } else {
            events->has_beginning |= bytes_equal(key, BYTES("beginningOfTime"));
            json_read_skip(json);
        }
    }
    json_read_finish(json);
    return false;
}

bool trace_events_next(struct trace_events *events, struct trace_event *event)
{
    while (next_item(events)) {
        events->count++;
        if (!json_read_enter(&events->json, JSON_OBJECT))
            continue;
        char phase = read_event(events, event);
        event->name = buffer_bytes(&events->name);
        event->detail = buffer_bytes(&events->detail);
        if (phase == 'X')
            return true;
        if (phase == 'b' && !begin_span(events, event->start))
            return false;
        if (phase == 'e' && events->begun.count) {
            end_span(events, event);
            return true;
        }
    }
    return false;
}
