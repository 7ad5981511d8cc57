#include "worker/perf/located.h"

#include "proto/base/number.h"
#include "proto/model/profile/sample_segment.h"

// A location, and then the calls through which its code was inlined, from the innermost on.
struct spots {
    ARRAY(struct source_spot) all;
};

static void list_spots(const struct located *located, uint32_t location, struct spots *spots)
{
    const struct code_scope *scopes = located->symbolizer.scopes.items;
    spots->all.count = 0;
    array_push(&spots->all, located->places[location].spot);
    for (uint32_t scope = spots->all.items->scope;
         scope != SCOPE_NONE && scopes[scope].call.scope != SCOPE_NONE;
         scope = scopes[scope].call.scope)
        array_push(&spots->all, scopes[scope].call);
}

static uint32_t function_of(const struct located *located, struct source_spot spot)
{
    return spot.scope == SCOPE_NONE ? 0 : located->symbolizer.scopes.items[spot.scope].function;
}

// Returns the innermost. The outermost goes by its symbol, which tells a function's clones apart.
static uint32_t add_frames(struct located *located, uint32_t parent, uint32_t location,
                           bool with_lines, struct spots *spots)
{
    list_spots(located, location, spots);
    for (size_t i = spots->all.count; i--;) {
        struct source_spot spot = spots->all.items[i];
        bool inlined = i + 1 < spots->all.count;
        uint32_t name = inlined ? 0 : located->places[location].symbol;
        name = name ? name : function_of(located, spot);
        name = name ? name : interner_add(&located->table.strings, BYTES("[unknown]"));
        parent = recording_add_frame(&located->table,
                                     (struct frame_key){parent, name, with_lines ? spot.file : 0,
                                                        with_lines ? spot.line : 0,
                                                        located->binaries[location], inlined});
    }
    return parent;
}

static uint32_t add_event(struct located *located, uint32_t event)
{
    struct bytes name = bytes_of(located->stacks->file->events.items[event].name);
    return recording_add_frame(
        &located->table,
        (struct frame_key){FRAME_NONE, .function = interner_add(&located->table.strings, name)});
}

void located_emit_recording(struct located *located, struct job *job)
{
    const struct stacks *stacks = located->stacks;
    uint32_t count = (uint32_t)stacks->counts.count, events = (uint32_t)stacks->file->events.count;
    uint32_t *as_caller = memory_alloc(count, sizeof *as_caller);
    memset(as_caller, 0xFF, count * sizeof *as_caller);
    struct spots spots = {0};
    for (uint32_t stack = events; stack < count; stack++) {
        uint32_t caller = stack_caller(stacks, stack);
        if (as_caller[caller] == FRAME_NONE)
            as_caller[caller] = caller < events
                                    ? add_event(located, caller)
                                    : add_frames(located, as_caller[stack_caller(stacks, caller)],
                                                 stack_location(stacks, caller), false, &spots);
        struct stack_count sum = stacks->counts.items[stack];
        if (!sum.samples)
            continue;
        uint32_t id =
            add_frames(located, as_caller[caller], stack_location(stacks, stack), true, &spots);
        struct recorded_frame *frame = &located->table.frames.items[id];
        frame->samples += sum.samples;
        frame->period = number_add(frame->period, sum.period);
    }
    struct buffer segment = {0};
    recording_table_type.encode(&located->table, 0, &segment);
    job_emit(job, TABLE_RECORDINGS, buffer_bytes(&segment));
    buffer_free(&segment);
    array_free(&spots.all);
    free(as_caller);
}

// Returns the event, and adds its periods to `periods`, by location.
static struct recorded_event sum_leading_event(const struct stacks *stacks, uint64_t *periods)
{
    size_t count = stacks->counts.count, event_count = stacks->file->events.count;
    struct recorded_event *events = memory_zeroed(event_count, sizeof *events);
    uint32_t *event_of = memory_alloc(count, sizeof *event_of);
    for (uint32_t stack = 0; stack < count; stack++) {
        event_of[stack] = stack < event_count ? stack : event_of[stack_caller(stacks, stack)];
        struct recorded_event *event = &events[event_of[stack]];
        event->name = bytes_of(stacks->file->events.items[event_of[stack]].name);
        event->root = event_of[stack];
        event->samples += stacks->counts.items[stack].samples;
        event->period = number_add(event->period, stacks->counts.items[stack].period);
    }
    recorded_events_sort(events, event_count);
    struct recorded_event leading = events[0];
    for (uint32_t stack = (uint32_t)event_count; stack < count; stack++) {
        uint64_t *sum = &periods[stack_location(stacks, stack)];
        if (event_of[stack] == leading.root)
            *sum = number_add(*sum, stacks->counts.items[stack].period);
    }
    free(event_of);
    free(events);
    return leading;
}

static uint64_t place_in_function(const struct located *located, struct source_spot spot)
{
    uint32_t first_line = located->symbolizer.scopes.items[spot.scope].first_line;
    return sample_location((spot.line - first_line) & SAMPLE_MAX_OFFSET, spot.discriminator);
}

// A string's id is its index among the segment's names, less the empty one's.
static void add_samples(const struct located *located, const struct spots *spots, uint64_t count,
                        struct sample_segment *segment)
{
    size_t at = spots->all.count - 1;
    const struct source_spot *spot = spots->all.items;
    for (size_t i = 0; i <= at; i++)
        if (!function_of(located, spot[i]))
            return;
    struct sample_frame key = {.name = function_of(located, spot[at]) - 1};
    sample_segment_begin_function(segment, &(struct sample_frames){&key, 1, 1});
    sample_segment_add_entry(segment, 0, SAMPLE_NODE, 0, key.name, count);
    sample_segment_add_entry(segment, 1, SAMPLE_HEAD, 0, 0, 0);
    uint32_t depth = 1;
    for (; at; at--)
        sample_segment_add_entry(segment, depth++, SAMPLE_NODE,
                                 place_in_function(located, spot[at]),
                                 function_of(located, spot[at - 1]) - 1, count);
    if (spot->line)
        sample_segment_add_entry(segment, depth, SAMPLE_BODY, place_in_function(located, *spot), 0,
                                 count);
}

void located_emit_sample_profile(const struct located *located, struct job *job)
{
    size_t count = located->stacks->locations.keys.count;
    uint64_t *periods = memory_zeroed(count, sizeof *periods);
    struct recorded_event event = sum_leading_event(located->stacks, periods);
    struct sample_segment segment = {0};
    for (uint32_t id = 1; id < interner_count(&located->table.strings); id++)
        sample_segment_add_name(&segment, interner_get(&located->table.strings, id));
    struct spots spots = {0};
    for (uint32_t location = 0; location < count; location++) {
        if (!periods[location])
            continue;
        list_spots(located, location, &spots);
        add_samples(located, &spots, number_max(event_weigh(&event, periods[location]), 1),
                    &segment);
    }
    struct error err = {0};
    fail_with(&err, "no sample lies in code that has debug information; build with -g");
    if (segment.function_count)
        job_emit(job, TABLE_SAMPLES, sample_segment_finish(&segment));
    else
        job_damaged(job, NULL, &err);
    array_free(&spots.all);
    sample_segment_free(&segment);
    free(periods);
}
