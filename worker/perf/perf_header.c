#include "worker/perf/perf_header.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <inttypes.h>

enum {
    PIPE_HEADER_SIZE = 16,
    FILE_HEADER_SIZE = 104,
    SECTION_SIZE = 16,
    OLDEST_ATTRIBUTES_SIZE = 64
};
enum { FEATURE_BUILD_IDS = 2, FEATURE_EVENT_NAMES = 12, FEATURE_PARTS = 24 };
enum { FLAG_FREQUENCY = 10, FLAG_DATES_ALL = 18 }; // bits of an event's flags
enum { MISC_BUILD_ID_HAS_SIZE = 1 << 15, UPDATE_NAME = 2 };
enum { MOST_COUNTERS = 1 << 22 };
#define LARGEST_SECTION (64 * MIB)

struct bytes perf_read_text(struct cursor *c)
{
    struct bytes text = cursor_bytes(c, cursor_left(c));
    return text.size ? (struct bytes){text.data, strnlen(text.data, text.size)} : BYTES("");
}

// Until the recording gives the name that the user typed.
static const char *plain_name(uint64_t type, uint64_t config, struct arena *arena)
{
    static const char *const names[][4] = {
        {"cycles", "instructions", "cache-references", "cache-misses"},
        {"cpu-clock", "task-clock", "page-faults", "context-switches"},
    };
    return type < COUNT_OF(names) && config < COUNT_OF(*names)
               ? names[type][config]
               : arena_printf(arena, "event %" PRIu64 ":%#" PRIx64, type, config);
}

// Leaves the cursor after the event's attributes, whose size varies with the kernel.
static void add_event(struct perf_file *file, struct cursor *c)
{
    size_t start = c->pos;
    uint64_t type = cursor_uint(c, 4), size = cursor_uint(c, 4), config = cursor_uint(c, 8);
    struct perf_event event = {plain_name(type, config, &file->job->arena),
                               .period = cursor_uint(c, 8)};
    event.fields = cursor_uint(c, 8);
    event.read_format = cursor_uint(c, 8);
    // Bit-fields, which a big-endian compiler lays out from the other end.
    uint64_t flags = cursor_uint(c, 8);
    event.dates_all_records = flags >> (c->big_endian ? 63 - FLAG_DATES_ALL : FLAG_DATES_ALL) & 1;
    if (!event.period || flags >> (c->big_endian ? 63 - FLAG_FREQUENCY : FLAG_FREQUENCY) & 1)
        event.period = 1;
    cursor_seek(c, start + number_max(size, OLDEST_ATTRIBUTES_SIZE));
    if (file->events.count == PERF_MOST_EVENTS)
        fail_with(c->err, "it has more than the limit of %d events", PERF_MOST_EVENTS);
    if (cursor_ok(c))
        array_push(&file->events, event);
}

// For the event that was added last.
static void add_counters(struct perf_file *file, struct cursor *c)
{
    while (cursor_left(c) && cursor_ok(c)) {
        if (id_map_add(&file->ids, cursor_uint(c, 8)) == file->id_events.count)
            array_push(&file->id_events, (uint32_t)file->events.count - 1);
        if (file->id_events.count > MOST_COUNTERS)
            fail_with(c->err, "it has more than the limit of %d counters", MOST_COUNTERS);
    }
}

static void add_build_id(struct perf_file *file, uint32_t misc, struct cursor *c)
{
    cursor_uint(c, 4); // which machine
    struct bytes id = cursor_bytes(c, PERF_BUILD_ID_SIZE);
    uint64_t size = cursor_uint(c, 1);
    cursor_bytes(c, 3);
    id.size = number_min(id.size, misc & MISC_BUILD_ID_HAS_SIZE ? size : id.size);
    struct bytes path = perf_read_text(c);
    if (cursor_ok(c) && interner_add(&file->paths, path) == file->build_ids.count)
        array_push(&file->build_ids, arena_copy(&file->job->arena, id));
}

static void rename_event(struct perf_file *file, size_t event, struct cursor *c)
{
    struct bytes name = perf_read_text(c);
    if (event < file->events.count && name.size)
        file->events.items[event].name = arena_copy(&file->job->arena, name).data;
}

static void read_feature(struct perf_file *file, uint64_t feature, struct cursor *c)
{
    while (feature == FEATURE_BUILD_IDS && cursor_left(c) && cursor_ok(c)) {
        cursor_uint(c, 4); // each is laid out as a record
        uint32_t misc = (uint32_t)cursor_uint(c, 2);
        struct cursor body = cursor_slice(c, cursor_uint(c, 2) - 8);
        add_build_id(file, misc, &body);
    }
    if (feature != FEATURE_EVENT_NAMES)
        return;
    uint64_t count = cursor_uint(c, 4), attributes_size = cursor_uint(c, 4);
    for (size_t i = 0; i < count && cursor_ok(c); i++) {
        cursor_bytes(c, attributes_size);
        uint64_t counters = cursor_uint(c, 4);
        struct cursor name = cursor_slice(c, cursor_uint(c, 4));
        rename_event(file, i, &name);
        cursor_bytes(c, 8 * counters);
    }
}

void perf_header_take_record(struct perf_file *file, struct perf_record *record)
{
    struct cursor *c = &record->body;
    uint32_t counter;
    if (record->type == PERF_ATTRIBUTES) {
        add_event(file, c);
        add_counters(file, c);
    } else if (record->type == PERF_BUILD_ID) {
        add_build_id(file, record->misc, c);
    } else if (record->type == PERF_FEATURE) {
        read_feature(file, cursor_uint(c, 8), c);
    } else if (record->type == PERF_EVENT_UPDATE && cursor_uint(c, 8) == UPDATE_NAME &&
               id_map_find(&file->ids, cursor_uint(c, 8), &counter)) {
        rename_event(file, file->id_events.items[counter], c);
    }
}

// Its offsets count from its start. It lasts until `storage` changes.
static struct cursor load(const struct perf_file *file, uint64_t offset, uint64_t size,
                          const char *what, struct buffer *storage, struct error *err)
{
    storage->size = 0;
    if (offset > file->size || size > file->size - offset)
        fail_at(err, number_min(offset, file->size), "cut short inside %s", what);
    else if (size > LARGEST_SECTION)
        fail_at(err, offset, "%s: larger than the limit of 64 MiB", what);
    else if (file_read_at(file->fd, offset, buffer_reserve(storage, size), size, err))
        storage->size = size;
    struct cursor c = cursor_over(buffer_bytes(storage), err);
    c.big_endian = file->big_endian;
    return c;
}

// `where` is at an offset and a size.
static struct cursor load_section(const struct perf_file *file, struct cursor *where,
                                  const char *what, struct buffer *storage)
{
    uint64_t offset = cursor_uint(where, 8), size = cursor_uint(where, 8);
    return load(file, offset, size, what, storage, where->err);
}

static void read_events(struct perf_file *file, struct cursor *header)
{
    struct buffer storage = {0}, counters = {0};
    uint64_t entry_size = cursor_uint(header, 8), counter_bytes = 0;
    struct cursor list = load_section(file, header, "the list of events", &storage);
    if (entry_size < OLDEST_ATTRIBUTES_SIZE + SECTION_SIZE)
        fail_at(header->err, PIPE_HEADER_SIZE, "the header is damaged: its events have no size");
    while (cursor_left(&list) && cursor_ok(&list)) {
        struct cursor entry = cursor_slice(&list, entry_size);
        add_event(file, &entry);
        cursor_seek(&entry, entry.end - SECTION_SIZE);
        struct cursor ids = load_section(file, &entry, "the list of counters", &counters);
        counter_bytes += cursor_left(&ids);
        if (counter_bytes > file->size)
            fail_with(header->err, "the header is damaged: its events share their counters");
        add_counters(file, &ids);
    }
    buffer_free(&counters);
    buffer_free(&storage);
}

// After the records stands a list that locates each feature whose bit is set.
static void read_features(struct perf_file *file, uint64_t bits)
{
    struct buffer list = {0}, content = {0};
    static const unsigned wanted[] = {FEATURE_BUILD_IDS, FEATURE_EVENT_NAMES};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        uint64_t bit = UINT64_C(1) << wanted[i];
        if (!(bits & bit))
            continue;
        const char *what = "the closing sections; all samples are counted";
        uint64_t earlier = (uint64_t)__builtin_popcountll(bits & (bit - 1));
        struct cursor where = load(file, file->data_end + earlier * SECTION_SIZE, SECTION_SIZE,
                                   what, &list, &file->damage);
        struct cursor c = load_section(file, &where, what, &content);
        read_feature(file, wanted[i], &c);
    }
    buffer_free(&content);
    buffer_free(&list);
}

static void read_file_header(struct perf_file *file, struct cursor *header)
{
    cursor_seek(header, PIPE_HEADER_SIZE);
    read_events(file, header);
    file->data_start = cursor_uint(header, 8);
    uint64_t size = cursor_uint(header, 8), end = number_add(file->data_start, size);
    cursor_bytes(header, SECTION_SIZE);
    uint64_t features = cursor_uint(header, 8);
    file->in_parts = features >> FEATURE_PARTS & 1;
    // perf fills in the size last.
    bool whole = size && end <= file->size;
    file->data_end = whole ? end : file->size;
    if (whole && cursor_ok(header))
        read_features(file, features);
    else
        fail_at(&file->damage, file->size, "%s; the samples up to here are counted",
                size ? "cut short" : "perf did not finish writing it");
}

bool perf_header_read(struct perf_file *file, struct error *err)
{
    struct buffer storage = {0};
    struct cursor c = load(file, 0, PIPE_HEADER_SIZE, "the header", &storage, err);
    struct bytes magic = cursor_bytes(&c, 8);
    file->big_endian = c.big_endian = bytes_equal(magic, BYTES("2ELIFREP"));
    if (!file->big_endian && !bytes_equal(magic, BYTES("PERFILE2")))
        fail_at(err, 0, "not a perf recording, or one from before Linux 3.4");
    file->data_start = PIPE_HEADER_SIZE;
    file->data_end = file->size;
    if (cursor_uint(&c, 8) != PIPE_HEADER_SIZE && cursor_ok(&c)) {
        c = load(file, 0, FILE_HEADER_SIZE, "the header", &storage, err);
        if (cursor_ok(&c))
            read_file_header(file, &c);
    }
    buffer_free(&storage);
    return !error_is_set(err);
}
