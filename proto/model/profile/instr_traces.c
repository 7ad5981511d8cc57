#include "proto/model/profile/instr_traces.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/profile/instr_set.h"

enum { SMALLEST_TRACE = 6 };

void instr_traces_add(struct instr_traces *traces, struct instr_trace trace)
{
    uint64_t *guids = arena_alloc(&traces->arena, trace.length, sizeof *guids);
    for (size_t i = 0; i < trace.length; i++)
        guids[i] = trace.guids[i];
    trace.guids = guids;
    array_push(&traces->list, trace);
}

void instr_traces_encode(const struct instr_traces *traces, struct buffer *out)
{
    buffer_add_uleb(out, traces->list.count);
    for (size_t i = 0; i < traces->list.count; i++) {
        const struct instr_trace *trace = &traces->list.items[i];
        buffer_add_uleb(out, trace->arrival >> INSTR_ARRIVAL_INPUT_SHIFT);
        buffer_add_uleb(out, (uint32_t)trace->arrival);
        buffer_add_uleb(out, trace->weight);
        buffer_add_uleb(out, trace->runs);
        buffer_add_uleb(out, trace->is_raw);
        buffer_add_uleb(out, trace->length);
        for (size_t at = 0; at < trace->length; at++)
            buffer_add_little_endian(out, trace->guids[at], INSTR_WORD);
    }
}

void instr_traces_decode(struct instr_traces *traces, struct cursor *c, const struct origin *origin)
{
    for (size_t left = cursor_count(c, SMALLEST_TRACE); left && cursor_ok(c); left--) {
        const struct input *input = &origin->inputs[cursor_below(c, origin->input_count)];
        struct instr_trace trace = {.arrival = instr_arrival(input->position, cursor_uleb32(c))};
        trace.weight = cursor_uleb(c);
        trace.runs = cursor_uleb(c);
        trace.is_raw = cursor_below(c, 2);
        if (trace.is_raw)
            trace.weight = input->weight;
        trace.length = cursor_count(c, INSTR_WORD);
        uint64_t *guids = arena_alloc(&traces->arena, trace.length, sizeof *guids);
        for (size_t at = 0; at < trace.length; at++)
            guids[at] = cursor_uint(c, INSTR_WORD);
        trace.guids = guids;
        if (cursor_ok(c))
            array_push(&traces->list, trace);
    }
}

static int compare_arrivals(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(((const struct instr_trace *)a)->arrival,
                          ((const struct instr_trace *)b)->arrival);
}

// The lowest lots win, and a trace that stands for more runs draws a lower one.
static uint64_t lot_of(const struct instr_trace *trace)
{
    return hash_mix(hash_mix(0, trace->arrival), trace->length) / number_max(trace->runs, 1);
}

static int compare_lots(const void *a, const void *b, void *context)
{
    int order = number_compare(lot_of(a), lot_of(b));
    return order ? order : compare_arrivals(a, b, context);
}

struct trace_sample instr_traces_sample(const struct instr_traces *traces, uint64_t most)
{
    size_t count = traces->list.count;
    struct trace_sample sample = {memory_alloc(count, sizeof *sample.items),
                                  (size_t)number_min(count, most), 0};
    for (size_t i = 0; i < count; i++) {
        sample.items[i] = traces->list.items[i];
        sample.runs = number_add(sample.runs, sample.items[i].runs);
    }
    sort_items(sample.items, count, sizeof *sample.items, compare_lots, NULL);
    sort_items(sample.items, sample.count, sizeof *sample.items, compare_arrivals, NULL);
    return sample;
}

void instr_traces_free(struct instr_traces *traces)
{
    array_free(&traces->list);
    arena_free(&traces->arena);
}
