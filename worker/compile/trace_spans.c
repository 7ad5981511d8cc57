#include "worker/compile/trace_spans.h"

#include "proto/base/number.h"

enum { BEGUN_DEPTH_LIMIT = 1024, BEGUN_SIZE_LIMIT = JSON_TOKEN_LIMIT };

void trace_spans_open(struct trace_spans *spans, struct stream *stream, bool any_layout,
                      struct error *err)
{
    *spans = (struct trace_spans){.any_layout = any_layout, .scanner.stream = stream, .err = err};
    if (any_layout)
        trace_json_open(&spans->json, stream, err);
}

void trace_spans_close(struct trace_spans *spans)
{
    if (spans->any_layout)
        trace_json_close(&spans->json);
    trace_scanner_free(&spans->scanner);
    array_free(&spans->begun);
    buffer_free(&spans->begun_details);
}

static bool begin_span(struct trace_spans *spans, const struct trace_event *event)
{
    if (spans->begun.count == BEGUN_DEPTH_LIMIT || spans->begun_details.size > BEGUN_SIZE_LIMIT)
        return fail_with(spans->err,
                         "more than the limit of %d spans, or %d bytes of them, have begun and not "
                         "ended",
                         BEGUN_DEPTH_LIMIT, BEGUN_SIZE_LIMIT);
    array_push(&spans->begun, (struct begun_span){event->start, spans->begun_details.size});
    buffer_add(&spans->begun_details, event->detail);
    return true;
}

static void end_span(struct trace_spans *spans, struct trace_event *event)
{
    struct begun_span begun = spans->begun.items[--spans->begun.count];
    event->duration = event->start - number_min(event->start, begun.start);
    event->start = begun.start;
    event->detail = bytes_after(buffer_bytes(&spans->begun_details), begun.detail);
    spans->begun_details.size = begun.detail;
}

bool trace_spans_next(struct trace_spans *spans, struct trace_event *span)
{
    while (spans->any_layout ? trace_json_next(&spans->json, span)
                             : trace_scanner_next(&spans->scanner, span)) {
        spans->events++;
        char phase = span->phase;
        if (phase != 'X' && phase != 'b' && phase != 'e')
            continue;
        if (!span->has_start || (phase == 'X' && !span->has_duration)) {
            spans->malformed = spans->malformed ? spans->malformed : spans->events;
        } else if (phase == 'X') {
            return true;
        } else if (phase == 'b') {
            if (!begin_span(spans, span))
                return false;
        } else if (spans->begun.count) {
            end_span(spans, span);
            return true;
        }
    }
    return false;
}
