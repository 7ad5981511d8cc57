// A segment is its strings, and then each frame: how far back its parent is, or 0; the rest of its
// key; its samples and their period.
#include "proto/model/profile/recording_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/string_refs.h"

#include <math.h>

uint32_t recording_add_frame(struct recording_table *table, struct frame_key key)
{
    struct bytes stored = {(const char *)&key, sizeof key};
    struct hash_probe probe = hash_index_probe(&table->index, hash_bytes(stored));
    for (uint32_t id; hash_index_next(&table->index, &probe, &id);)
        if (memcmp(&table->frames.items[id].key, &key, sizeof key) == 0)
            return id;
    hash_index_insert(&table->index, probe, (uint32_t)table->frames.count);
    array_push(&table->frames, (struct recorded_frame){.key = key});
    return (uint32_t)table->frames.count - 1;
}

static bool merge(void *opaque, struct bytes segment, const struct origin *origin,
                  struct error *err)
{
    struct recording_table *table = opaque;
    struct cursor c = cursor_over(segment, err);
    struct string_reader in = string_reader_start(&c, &table->strings, origin->inputs->path);
    ARRAY(uint32_t) ids = {0};
    while (cursor_left(&c)) {
        size_t back = cursor_below(&c, ids.count + 1);
        struct frame_key key = {.parent =
                                    back && ids.count ? ids.items[ids.count - back] : FRAME_NONE};
        key.function = string_read(&in);
        key.file = string_read(&in);
        key.line = cursor_uleb32(&c);
        key.binary = string_read(&in);
        key.inlined = (uint32_t)cursor_below(&c, 2);
        uint64_t samples = cursor_uleb(&c), period = cursor_uleb(&c);
        if (back ? key.inlined && table->frames.items[key.parent].key.parent == FRAME_NONE
                 : key.inlined || samples || period)
            cursor_fail(&c, "a stack has no outermost function");
        if (!cursor_ok(&c))
            break;
        array_push(&ids, recording_add_frame(table, key));
        struct recorded_frame *frame = &table->frames.items[*array_last(&ids)];
        frame->samples = number_add(frame->samples, samples);
        frame->period = number_add(frame->period, period);
    }
    array_free(&ids);
    string_reader_free(&in);
    return cursor_ok(&c);
}

static int compare_frames(const void *left, const void *right, void *context)
{
    const struct recorded_frame *frames = context;
    const struct frame_key *a = &frames[((const struct sort_entry *)left)->id].key;
    const struct frame_key *b = &frames[((const struct sort_entry *)right)->id].key;
    int order =
        number_compare(sort_pair(a->parent, a->function), sort_pair(b->parent, b->function));
    order =
        order ? order : number_compare(sort_pair(a->file, a->line), sort_pair(b->file, b->line));
    return order
               ? order
               : number_compare(sort_pair(a->binary, a->inlined), sort_pair(b->binary, b->inlined));
}

// A level at a time, as a frame's place depends on its parent's.
static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct recording_table *table = opaque;
    struct recorded_frame *frames = table->frames.items;
    size_t count = table->frames.count;
    uint32_t *strings = interner_sort(&table->strings),
             *places = memory_alloc(count, sizeof *places);
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++) {
        struct frame_key *key = &frames[i].key;
        key->function = strings[key->function];
        key->file = strings[key->file];
        key->binary = strings[key->binary];
        order[i].key = key->parent == FRAME_NONE ? 0 : order[key->parent].key + 1;
    }
    sort_by_key(order, count);
    table->frames.items = memory_alloc(table->frames.capacity = count, sizeof *frames);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && order[end].key == order[first].key; end++)
            if (first)
                frames[order[end].id].key.parent = places[frames[order[end].id].key.parent];
        sort_items(order + first, end - first, sizeof *order, compare_frames, frames);
        for (size_t i = first; i < end; i++) {
            places[order[i].id] = (uint32_t)i;
            table->frames.items[i] = frames[order[i].id];
        }
    }
    hash_index_free(&table->index);
    free(order);
    free(places);
    free(strings);
    free(frames);
}

static size_t segment_count(const void *table)
{
    return ((const struct recording_table *)table)->frames.count > 0;
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    (void)segment;
    const struct recording_table *table = opaque;
    struct string_writer strings = string_writer_start(out, &table->strings, true);
    for (size_t i = 0; i < table->frames.count; i++) {
        const struct recorded_frame *frame = &table->frames.items[i];
        buffer_add_uleb(out, frame->key.parent == FRAME_NONE ? 0 : i - frame->key.parent);
        string_write(&strings, frame->key.function);
        string_write(&strings, frame->key.file);
        buffer_add_uleb(out, frame->key.line);
        string_write(&strings, frame->key.binary);
        buffer_add_ulebs(out, (uint64_t[]){frame->key.inlined, frame->samples, frame->period}, 3);
    }
    string_writer_free(&strings);
}

void recording_table_free(struct recording_table *table)
{
    interner_free(&table->strings);
    array_free(&table->frames);
    hash_index_free(&table->index);
}

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct recording_table));
}

static void destroy(void *table)
{
    recording_table_free(table);
    free(table);
}

const struct table_type recording_table_type = {
    .name = "recordings",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
};

bool recording_has_lines(const struct recording_table *table)
{
    for (size_t i = 0; i < table->frames.count; i++)
        if (table->frames.items[i].key.line)
            return true;
    return false;
}

// Also as "cpu_core/cycles/P", but not as "stalled-cycles-backend".
bool event_is_time(struct bytes name)
{
    static const char *const times[] = {"cpu-clock", "task-clock", "cycles", "cpu-cycles"};
    const char *slash = bytes_find(name, BYTES("/"));
    struct bytes inner = slash ? bytes_between(slash + 1, name.data + name.size) : name;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct bytes time = bytes_of(times[i]);
        struct bytes text = bytes_starts_with(name, time) ? name : inner;
        if (bytes_starts_with(text, time) &&
            (text.size == time.size || strchr(":/,", text.data[time.size])))
            return true;
    }
    return false;
}

static int compare_events(const void *left, const void *right, void *context)
{
    (void)context;
    const struct recorded_event *a = left, *b = right;
    int order = (b->samples && event_is_time(b->name)) - (a->samples && event_is_time(a->name));
    order = order ? order : number_compare(b->samples, a->samples);
    return order ? order : bytes_compare(a->name, b->name);
}

void recorded_events_sort(struct recorded_event *events, size_t count)
{
    sort_items(events, count, sizeof *events, compare_events, NULL);
}

struct recorded_events recording_events(const struct recording_table *table)
{
    struct recorded_events events = {.roots = memory_alloc(table->frames.count, sizeof(uint32_t))};
    uint32_t *event_of = memory_alloc(table->frames.count, sizeof *event_of);
    for (uint32_t i = 0; i < table->frames.count; i++) {
        const struct recorded_frame *frame = &table->frames.items[i];
        bool is_root = frame->key.parent == FRAME_NONE;
        event_of[i] = is_root ? (uint32_t)events.all.count : event_of[frame->key.parent];
        if (is_root || !events.all.count)
            array_push(&events.all, (struct recorded_event){
                                        recording_text(table, frame->key.function), .root = i});
        struct recorded_event *event = &events.all.items[event_of[i]];
        events.roots[i] = event->root;
        event->samples = number_add(event->samples, frame->samples);
        event->period = number_add(event->period, frame->period);
    }
    free(event_of);
    recorded_events_sort(events.all.items, events.all.count);
    return events;
}

void recorded_events_free(struct recorded_events *events)
{
    array_free(&events->all);
    free(events->roots);
}

uint64_t event_weigh(const struct recorded_event *event, uint64_t period)
{
    if (period >= event->period)
        return period ? event->samples : 0;
    double samples = (double)period / (double)event->period * (double)event->samples;
    return samples < (double)INT64_MAX ? (uint64_t)llround(samples) : event->samples;
}
