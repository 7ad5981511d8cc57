#include "worker/compile/span_windows.h"

#include "proto/base/number.h"

enum {
    WINDOW_SPANS = 1 << 16,
    WINDOW_BYTES = 12 << 20,
    USUAL_COST_SIZE = 24,
    CROSSING_SPANS_LIMIT = 1 << 18,
    CROSSING_BYTES_LIMIT = 64 << 20,
};

static void keep(struct span_windows *windows, struct span span, struct bytes name,
                 struct bytes detail)
{
    if (span.role == SPAN_PASS || span.role == SPAN_POSSIBLE_PASS)
        span.name = interner_add(&windows->table.strings, name);
    span.on_unit = span_role_is_ir_pass(span.role) && bytes_starts_with(detail, BYTES("("));
    if (span.on_unit) {
        const char *comma = memchr(detail.data, ',', detail.size);
        size_t end = comma ? (size_t)(comma - detail.data) : detail.size - 1;
        detail = bytes_after((struct bytes){detail.data, end}, 1);
    }
    // A pass and the managers around it end one after another, with one detail.
    span.detail = windows->spans.count ? array_last(&windows->spans)->detail : 0;
    if (!windows->spans.count || !bytes_equal(detail, trace_string(&windows->table, span.detail)))
        span.detail = interner_add(&windows->table.strings, detail);
    array_push(&windows->spans, span);
}

void span_windows_finish(struct span_windows *windows)
{
    for (size_t i = windows->next_crossing; i < windows->crossing.count; i++) {
        struct crossing_span *crossing = &windows->crossing.items[i];
        crossing->span.only_context = true;
        if (crossing->first_window <= windows->window)
            keep(windows, crossing->span, crossing->name, crossing->detail);
    }
    struct span *spans = windows->spans.items;
    windows->outermost_passes_us = number_add(
        windows->outermost_passes_us, span_costs_add(&windows->table, spans, windows->spans.count));
    for (size_t i = 0; i < windows->spans.count; i++)
        if (spans[i].only_context)
            windows->crossing.items[spans[i].tag].span.nested_us = spans[i].nested_us;
    windows->spans.count = 0;
}

void span_windows_send(struct span_windows *windows)
{
    struct buffer segment = {0};
    buffer_reserve(&segment, windows->window_bytes + windows->table.costs.count * USUAL_COST_SIZE);
    trace_table_encode(&windows->table, &segment);
    trace_table_free(&windows->table);
    job_emit(windows->job, TABLE_TRACES, buffer_bytes(&segment));
    buffer_free(&segment);
}

static void start_window(struct span_windows *windows)
{
    if (windows->second_reading) {
        span_windows_finish(windows);
        span_windows_send(windows);
    } else {
        array_push(&windows->edges, windows->last);
    }
    windows->window++;
    windows->window_spans = windows->window_bytes = 0;
}

static bool crosses(const struct span *span, const struct window_edge *edge)
{
    return span->thread == edge->thread && span->start < edge->end && span->end >= edge->end;
}

static bool note_if_crossing(struct span_windows *windows, struct span span,
                             const struct trace_event *event, struct error *err)
{
    size_t first = windows->window;
    while (first && crosses(&span, &windows->edges.items[first - 1]))
        first--;
    if (first == windows->window)
        return true;
    windows->crossing_bytes += event->name.size + event->detail.size;
    if (windows->crossing.count == CROSSING_SPANS_LIMIT ||
        windows->crossing_bytes > CROSSING_BYTES_LIMIT)
        return fail_with(err, "more than the limit of %d spans, or %d bytes of them, overlap",
                         CROSSING_SPANS_LIMIT, CROSSING_BYTES_LIMIT);
    span.tag = (uint32_t)windows->crossing.count;
    struct arena *arena = &windows->job->arena;
    array_push(&windows->crossing,
               (struct crossing_span){.span = span,
                                      .name = arena_copy(arena, event->name),
                                      .detail = arena_copy(arena, event->detail),
                                      .ordinal = windows->ordinal,
                                      .first_window = first});
    return true;
}

bool span_windows_add(struct span_windows *windows, const struct trace_event *event,
                      enum span_role role, struct error *err)
{
    if (windows->window_spans == WINDOW_SPANS || windows->window_bytes >= WINDOW_BYTES)
        start_window(windows);
    struct span span = {.start = event->start,
                        .end = number_add(event->start, event->duration),
                        .thread = (uint32_t)event->thread,
                        .role = role};
    windows->last = (struct window_edge){span.end, span.thread};
    windows->window_spans++;
    windows->window_bytes += event->detail.size;
    windows->ordinal++;
    if (windows->window && !windows->second_reading)
        return note_if_crossing(windows, span, event, err);
    size_t next = windows->next_crossing;
    if (next < windows->crossing.count && windows->crossing.items[next].ordinal == windows->ordinal)
        span.nested_us = windows->crossing.items[windows->next_crossing++].span.nested_us;
    keep(windows, span, event->name, event->detail);
    return true;
}

bool span_windows_rewind(struct span_windows *windows)
{
    if (!windows->window)
        return false;
    trace_table_free(&windows->table);
    windows->second_reading = true;
    windows->spans.count = windows->window = windows->window_spans = windows->window_bytes = 0;
    windows->ordinal = 0;
    return true;
}

void span_windows_free(struct span_windows *windows)
{
    trace_table_free(&windows->table);
    array_free(&windows->spans);
    array_free(&windows->edges);
    array_free(&windows->crossing);
}
