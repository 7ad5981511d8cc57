#include "worker/perf/perf_sample.h"
#include "proto/base/number.h"

enum sample_field {
    HAS_ADDRESS = 1 << 0,
    HAS_THREAD = 1 << 1,
    HAS_TIME = 1 << 2,
    HAS_DATA_ADDRESS = 1 << 3,
    HAS_COUNTS = 1 << 4,
    HAS_CHAIN = 1 << 5,
    HAS_COUNTER = 1 << 6,
    HAS_CPU = 1 << 7,
    HAS_PERIOD = 1 << 8,
    HAS_STREAM = 1 << 9,
    HAS_COUNTER_FIRST = 1 << 16, // or last, in a record that is no sample
};

enum {
    COUNTS_TIME_ENABLED = 1,
    COUNTS_TIME_RUNNING = 2,
    COUNTS_COUNTER = 4,
    COUNTS_GROUP = 8,
    COUNTS_LOST = 16
};

// Each takes 8 bytes.
static size_t size_of(uint64_t fields)
{
    size_t size = 0;
    for (; fields; fields &= fields - 1)
        size += 8;
    return size;
}

// Whatever else differs between events, the counter is at the same place for all. perf's own
// records have none.
static uint32_t event_at(const struct perf_file *file, struct cursor c, size_t position)
{
    uint32_t counter;
    cursor_seek(&c, position);
    return id_map_find(&file->ids, cursor_uint(&c, 8), &counter) ? file->id_events.items[counter]
                                                                 : 0;
}

static bool has_times(const struct perf_file *file)
{
    return file->events.items->dates_all_records && file->events.items->fields & HAS_TIME;
}

static void read_counts(struct cursor *c, uint64_t format, struct perf_sample *sample)
{
    size_t times = size_of(format & (COUNTS_TIME_ENABLED | COUNTS_TIME_RUNNING));
    uint64_t count = 1;
    if (format & COUNTS_GROUP) {
        count = cursor_uint(c, 8);
        cursor_bytes(c, times);
        times = 0;
    }
    sample->counter_at = 8 + times;
    sample->count_size = sample->counter_at + size_of(format & (COUNTS_COUNTER | COUNTS_LOST));
    sample->counts = cursor_slice(c, number_multiply(count, sample->count_size));
    if (!(format & COUNTS_COUNTER))
        sample->counts.pos = sample->counts.end;
}

bool perf_sample_read(const struct perf_file *file, struct perf_record *record,
                      struct perf_sample *sample)
{
    struct cursor *c = &record->body;
    if (!file->events.count)
        return fail_with(c->err, "a sample belongs to no event");
    uint64_t fields = file->events.items->fields, mode = record->misc & PERF_MODE_MASK;
    sample->event = 0;
    if (file->events.count > 1 && fields & HAS_COUNTER_FIRST)
        sample->event = event_at(file, *c, c->pos);
    else if (file->events.count > 1 && fields & HAS_COUNTER)
        sample->event = event_at(
            file, *c,
            c->pos + size_of(fields & (HAS_ADDRESS | HAS_THREAD | HAS_TIME | HAS_DATA_ADDRESS)));
    const struct perf_event *event = &file->events.items[sample->event];
    fields = event->fields;
    sample->in_user_mode = mode == PERF_MODE_USER;
    sample->in_guest = mode == PERF_MODE_GUEST_USER;

    cursor_uint(c, fields & HAS_COUNTER_FIRST ? 8 : 0);
    sample->address = fields & HAS_ADDRESS ? cursor_uint(c, 8) : 0;
    sample->process = fields & HAS_THREAD ? (uint32_t)cursor_uint(c, 4) : 0;
    cursor_uint(c, fields & HAS_THREAD ? 4 : 0);
    uint64_t time = fields & HAS_TIME ? cursor_uint(c, 8) : 0;
    if (has_times(file) && fields & HAS_TIME)
        sample->time = time;
    cursor_bytes(c, size_of(fields & (HAS_DATA_ADDRESS | HAS_COUNTER | HAS_STREAM | HAS_CPU)));
    sample->period = fields & HAS_PERIOD ? cursor_uint(c, 8) : event->period;
    sample->counts = sample->chain = (struct cursor){0};
    if (fields & HAS_COUNTS)
        read_counts(c, event->read_format, sample);
    if (fields & HAS_CHAIN)
        sample->chain = cursor_slice(c, number_multiply(cursor_uint(c, 8), 8));
    return cursor_ok(c);
}

void perf_record_read_time(const struct perf_file *file, struct perf_record *record, uint64_t *time)
{
    struct cursor *c = &record->body;
    if (!file->events.count || !has_times(file))
        return;
    uint64_t fields = file->events.items->fields;
    if (fields & HAS_COUNTER_FIRST && cursor_left(c) >= 8)
        fields = file->events.items[event_at(file, *c, c->end - 8)].fields;
    size_t size =
        size_of(fields & (HAS_TIME | HAS_COUNTER | HAS_STREAM | HAS_CPU | HAS_COUNTER_FIRST));
    if (!(fields & HAS_TIME) || size > cursor_left(c))
        return;
    struct cursor end = *c;
    end.pos = c->end -= size;
    *time = cursor_uint(&end, 8);
}
