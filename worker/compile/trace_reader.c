// Reads the time traces of clang, lld, opt and rustc.
#include "proto/base/number.h"
#include "worker/compile/span_windows.h"
#include "worker/compile/trace_spans.h"

#include <inttypes.h>

enum { NAME_BYTES_LIMIT = 4 << 20, SPANS_PER_PROGRESS = 1 << 14 };

// What the events of one name add up to.
struct activity {
    enum span_role role;
    bool is_total; // the name starts with "Total ": the compiler's own sum, and not a span
    uint64_t us, count;
};

struct trace_reading {
    struct span_windows windows;
    struct interner names;
    ARRAY(struct activity) activities; // by name
    size_t name_bytes;
    bool has_totals;
    struct buffer module; // the last one that code was generated for
    uint64_t events, malformed;
    struct trace_marks marks;
    bool any_layout, gave_up; // as trace_spans has them
};

#define TOTAL_PREFIX "Total "

static struct activity *activity_named(struct trace_reading *reading, struct bytes name,
                                       struct error *err)
{
    uint32_t id = interner_add(&reading->names, name);
    if (id == reading->activities.count) {
        bool is_total = bytes_starts_with(name, BYTES(TOTAL_PREFIX));
        reading->has_totals |= is_total;
        array_push(&reading->activities,
                   (struct activity){.role = span_role_of(name), .is_total = is_total});
        reading->name_bytes += name.size + sizeof(struct activity);
        if (reading->name_bytes > NAME_BYTES_LIMIT) {
            error_record(err, ERROR_NO_PLACE, 0,
                         "the events' names take more than the limit of %d bytes",
                         NAME_BYTES_LIMIT);
            return NULL;
        }
    }
    return &reading->activities.items[id];
}

static bool take_event(struct trace_reading *reading, const struct trace_event *event,
                       struct error *err)
{
    struct activity *activity = activity_named(reading, event->name, err);
    if (!activity)
        return false;
    if (!reading->windows.second_reading) {
        activity->us = number_add(activity->us, event->duration);
        activity->count = number_add(activity->count, activity->is_total ? event->count : 1);
    }
    bool is_module = activity->role == SPAN_OTHER && bytes_equal(event->name, BYTES("OptModule"));
    struct job *job = reading->windows.job;
    struct trace_event named = *event;
    if (is_module || activity->role == SPAN_HEADER)
        named.detail = surroundings_source(&job->surroundings, job->surroundings.folder,
                                           event->detail, &job->arena);
    if (is_module) {
        reading->module.size = 0;
        buffer_add(&reading->module, named.detail);
    }
    return activity->role == SPAN_OTHER ||
           span_windows_add(&reading->windows, &named, activity->role, err);
}

static bool read_events(struct trace_reading *reading, struct job *job, struct error *err)
{
    struct stream stream;
    if (stream_open(&stream, job->fd, job->input->size, err)) {
        struct trace_spans spans;
        trace_spans_open(&spans, &stream, reading->any_layout, err);
        uint64_t count = 0, reported = 0;
        for (struct trace_event span;
             trace_spans_next(&spans, &span) && take_event(reading, &span, err);) {
            if (++count % SPANS_PER_PROGRESS)
                continue;
            job_progress(job, reading->windows.second_reading ? 0 : stream.offset - reported);
            reported = stream.offset;
        }
        reading->events = spans.events;
        reading->malformed = spans.malformed;
        reading->marks = spans.json.marks;
        reading->gave_up = spans.scanner.gave_up;
        if (!reading->any_layout)
            reading->marks = (struct trace_marks){.has_events = true, .has_beginning = true};
        trace_spans_close(&spans);
    }
    stream_close(&stream);
    return !error_is_set(err);
}

static const struct activity *find_activity(const struct trace_reading *reading, const char *name)
{
    uint32_t id;
    return interner_find(&reading->names, bytes_of(name), &id) ? &reading->activities.items[id]
                                                               : NULL;
}

// The time of the first of these names that the trace has.
static uint64_t time_of(const struct trace_reading *reading, const char *const *names,
                        uint64_t otherwise)
{
    for (; *names; names++) {
        const struct activity *activity = find_activity(reading, *names);
        if (activity)
            return activity->us;
    }
    return otherwise;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_llvm_trace(const struct trace_reading *reading)
{
    if (find_activity(reading, "Total ExecuteCompiler"))
        return true;
    return reading->marks.has_beginning &&
           (reading->has_totals || find_activity(reading, "ExecuteCompiler"));
}

// The compiler's totals also hold the spans that were too short to list.
static void add_summary(struct trace_reading *reading)
{
    struct trace_table *table = &reading->windows.table;
    const struct activity *modules = find_activity(reading, "OptModule");
    bool one_source = modules && !find_activity(reading, "ExecuteLinker") &&
                      (modules->count == 1 || find_activity(reading, "ExecuteCompiler"));
    struct trace trace = {.path = STRING_INPUT_PATH, .events = reading->events};
    trace.source =
        interner_add(&table->strings, one_source ? buffer_bytes(&reading->module) : BYTES(""));
    uint64_t *phases = trace.phase_us;
    phases[PHASE_FRONTEND] = time_of(reading, NAMES("Total Frontend", "Frontend"), 0);
    phases[PHASE_OPTIMIZER] = time_of(reading, NAMES("Total Optimizer", "Total opt"),
                                      reading->windows.outermost_passes_us);
    phases[PHASE_CODEGEN] = time_of(reading,
                                    NAMES("Total CodeGenPasses", "CodeGenPasses", "Total codegen",
                                          "Total OptModule", "OptModule"),
                                    0);
    trace.total_us = time_of(
        reading,
        NAMES("Total ExecuteCompiler", "ExecuteCompiler", "Total ExecuteLinker", "ExecuteLinker"),
        number_add(number_add(phases[PHASE_FRONTEND], phases[PHASE_OPTIMIZER]),
                   phases[PHASE_CODEGEN]));
    array_push(&table->traces, trace);

    uint32_t nothing = interner_add(&table->strings, BYTES(""));
    for (uint32_t i = 0; i < reading->activities.count; i++) {
        const struct activity *activity = &reading->activities.items[i];
        if (!activity->is_total)
            continue;
        struct bytes name = bytes_after(interner_get(&reading->names, i), strlen(TOTAL_PREFIX));
        uint32_t id =
            trace_table_cost(table, COST_ACTIVITY, interner_add(&table->strings, name), nothing);
        struct cost *cost = &table->costs.items[id];
        cost->count = activity->count;
        cost->total_us = cost->longest_us = activity->us;
    }
}

static void reading_free(struct trace_reading *reading)
{
    span_windows_free(&reading->windows);
    interner_free(&reading->names);
    array_free(&reading->activities);
    buffer_free(&reading->module);
}

static bool read_trace(struct trace_reading *reading, struct job *job, struct error *err)
{
    bool ok = read_events(reading, job, err);
    if (reading->gave_up) {
        reading_free(reading);
        *reading = (struct trace_reading){.windows.job = job, .any_layout = true};
        ok = read_events(reading, job, err);
    }
    if (ok ? !is_llvm_trace(reading)
           : !reading->marks.has_events && !reading->marks.has_beginning) {
        *err = (struct error){0};
        job_pass_over(job);
        return true;
    }
    if (!ok || (span_windows_rewind(&reading->windows) && !read_events(reading, job, err)))
        return false;
    if (reading->gave_up)
        return fail_with(err, "the file changed while it was read");
    span_windows_finish(&reading->windows);
    add_summary(reading);
    span_windows_send(&reading->windows);
    job->rows += reading->events;
    return !reading->malformed ||
           fail_with(err,
                     "event %" PRIu64 " is left out: its \"ts\" or \"dur\" is not a whole number",
                     reading->malformed);
}

static bool read_input(struct job *job, struct error *err)
{
    struct trace_reading reading = {.windows.job = job};
    bool ok = read_trace(&reading, job, err);
    reading_free(&reading);
    return ok;
}

const struct reader time_trace_reader = {.read = read_input};
